#include "host/renderer_identity.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "platform/files/files.h"
#include "platform/files/folder.h"

#include <SDL_image.h>
#include <SDL_ttf.h>
#include <libdeflate.h>
#include <lua.h>
#include <string.h>

// renderer_identity.mk gives the real one. Linters compile without it.
#ifndef SOURCES_CHECKSUM
#define SOURCES_CHECKSUM 0
#endif

static bool add_stock_file(void *sum, const char *inner, const char *path, FileInfo info,
                           Error *error) {
    FileData data;
    if (info.kind == FILE_PLAIN && !path_is_hidden(inner) && system_read_file(path, &data, error)) {
        // A sum, since systems list a folder in different orders.
        uint32_t of_name = libdeflate_crc32(0, inner, strlen(inner));
        *(uint32_t *)sum += libdeflate_crc32(of_name, data.bytes, data.size);
        memory_free(data.bytes);
    }
    return true;
}

uint32_t renderer_identity(void) {
    static const char *const folders[] = {"scripts", "maps", "models"};
    uint32_t stock = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Path folder;
        Error unreadable;
        path_format(&folder, "%s/%s", files_layer(0)->root, folders[i]);
        folder_walk(folder.text, add_stock_file, &stock, &unreadable);
    }

    // FreeType tells its version only while it is started. SDL_ttf counts starts and stops.
    int freetype[3] = {0}, harfbuzz[3] = {0};
    if (TTF_Init() == 0) {
        TTF_GetFreeTypeVersion(&freetype[0], &freetype[1], &freetype[2]);
        TTF_GetHarfBuzzVersion(&harfbuzz[0], &harfbuzz[1], &harfbuzz[2]);
        TTF_Quit();
    }
    const uint32_t files[] = {SOURCES_CHECKSUM, stock};
    uint32_t identity = libdeflate_crc32(0, files, sizeof files);
    identity = libdeflate_crc32(identity, freetype, sizeof freetype);
    identity = libdeflate_crc32(identity, harfbuzz, sizeof harfbuzz);
    identity = libdeflate_crc32(identity, TTF_Linked_Version(), sizeof(SDL_version));
    identity = libdeflate_crc32(identity, IMG_Linked_Version(), sizeof(SDL_version));
    return libdeflate_crc32(identity, lua_ident, strlen(lua_ident));
}

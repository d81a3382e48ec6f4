#include "host/renderer_identity.h"

#include "base/memory.h"
#include "platform/files/files.h"

#include <SDL_image.h>
#include <SDL_ttf.h>
#include <libdeflate.h>
#include <lua.h>

// renderer_identity.mk gives the real one. Linters compile without it.
#ifndef SOURCES_CHECKSUM
#define SOURCES_CHECKSUM 0
#endif

typedef struct {
    const char *folder;
    uint32_t *sum;
} Walk;

// Files are summed, so the order of a listing does not matter.
static void add_stock_file(void *context, const char *name) {
    const Walk *walk = context;
    Path path;
    FileData data;
    Error unreadable;
    if (*name == '.' || !path_format(&path, "%s/%s", walk->folder, name)) return;
    if (files_info(path.text).kind == FILE_FOLDER) {
        files_list(path.text, add_stock_file, &(Walk){path.text, walk->sum});
    } else if (files_read_layer(0, path.text, &data, &unreadable) && data.bytes) {
        uint32_t of_name = libdeflate_crc32(0, path.text, strlen(path.text));
        *walk->sum += libdeflate_crc32(of_name, data.bytes, data.size);
        memory_free(data.bytes);
    }
}

uint32_t renderer_identity(void) {
    uint32_t stock = 0;
    files_list("scripts", add_stock_file, &(Walk){"scripts", &stock});
    files_list("maps", add_stock_file, &(Walk){"maps", &stock});
    files_list("models", add_stock_file, &(Walk){"models", &stock});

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

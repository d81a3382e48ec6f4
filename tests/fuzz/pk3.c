// The input is a path within a PK3, a line's end, and then the bytes of the file at that path.
#include "formats/doom/wad_level.h"
#include "formats/doom/wad_picture.h"

#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const uint8_t *end = memchr(bytes, '\n', size);
    if (!end) return 0;
    Error error;
    char name[512];
    (void)snprintf(name, sizeof name, "a.pk3/%.*s", (int)(end - bytes), bytes);
    size -= (size_t)(end + 1 - bytes);
    memory_set_limit((size_t)16 << 20);
    Wad *wad = wad_create();
    WadFile file = {name, memory_duplicate(end + 1, size, 1), size, .inner = strlen("a.pk3/")};
    bool read = wad_add_file(wad, file, &error) && wad_read_directories(wad, &error);
    for (size_t i = 0; read && i < wad->lumps.count; i++) {
        const WadLump *lump = &wad->lumps.items[i];
        WadLevel level = {0};
        if (wad_is_level(wad, lump)) wad_read_level(wad, lump, &level, &error);
        wad_level_free(&level);
        shared_release(wad_decode_texture(wad, lump, &(WadTextureNotes){0}, &error));
    }
    shared_release(wad);
    return 0;
}

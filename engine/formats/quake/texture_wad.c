#include "formats/quake/texture_wad.h"

#include "formats/quake/materials.h"

enum { HEADER_SIZE = 12, ENTRY_SIZE = 32 };
enum { TYPE_PALETTE = 0x40, TYPE_WAD3_TEXTURE = 0x43, TYPE_TEXTURE = 0x44 };

static bool add_entry(TextureWads *wads, const char *entry, PackedTexture texture) {
    TextureName name = texture_name(entry + 16, MIPTEX_NAME_SIZE);
    if (entry[12] == TYPE_PALETTE && strcmp(name.text, "palette") == 0 &&
        texture.size >= PALETTE_SIZE) {
        memcpy(wads->palette.colors, texture.bytes, PALETTE_SIZE);
        wads->palette.found = true;
    }
    if (entry[12] != (texture.has_palette ? TYPE_WAD3_TEXTURE : TYPE_TEXTURE)) return true;
    return array_push(&wads->textures, texture) &&
           index_table_set(&wads->by_name, hash_text(name.text),
                           (uint32_t)wads->textures.count - 1);
}

bool texture_wads_add(TextureWads *wads, char *bytes, size_t size, const char **fault) {
    if (!array_push(&wads->files, bytes)) {
        memory_free(bytes);
        return false;
    }
    *fault = "it is no WAD2 or WAD3";
    if (size < HEADER_SIZE || (memcmp(bytes, "WAD2", 4) != 0 && memcmp(bytes, "WAD3", 4) != 0))
        return true;
    uint64_t count = little_u32(bytes + 4), start = little_u32(bytes + 8);
    *fault = "its directory is cut short";
    if (!quake_fits(start, count * ENTRY_SIZE, size)) return true;
    *fault = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *entry = bytes + start + i * ENTRY_SIZE;
        uint32_t offset = little_u32(entry), length = little_u32(entry + 4);
        if (entry[13] || !quake_fits(offset, length, size))
            *fault = "some of it is cut short or compressed";
        else if (!add_entry(wads, entry, (PackedTexture){bytes + offset, length, bytes[3] == '3'}))
            return false;
    }
    return true;
}

const PackedTexture *texture_wads_find(const TextureWads *wads, const char *name) {
    uint32_t index = index_table_get(&wads->by_name, hash_text(name));
    return index == NO_INDEX ? NULL : &wads->textures.items[index];
}

void texture_wads_free(TextureWads *wads) {
    for (size_t i = 0; i < wads->files.count; i++)
        memory_free(wads->files.items[i]);
    array_free(&wads->files);
    array_free(&wads->textures);
    index_table_free(&wads->by_name);
}

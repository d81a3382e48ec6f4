// Packs of textures: Quake's WAD2, and Half-Life's WAD3, whose textures have their own palettes.
#pragma once

#include "base/index_table.h"
#include "formats/quake/miptex.h"

typedef struct {
    const char *bytes;
    size_t size;
    bool has_palette;
} PackedTexture;

// Of two textures with one name, the later counts. A zeroed one is empty.
typedef struct {
    ARRAY(char *) files;
    ARRAY(PackedTexture) textures;
    IndexTable by_name;
    QuakePalette palette; // if a pack has one
} TextureWads;

// Takes over the bytes, which are counted memory. Sets `fault` to what is wrong with them, or NULL.
// False when out of memory.
bool texture_wads_add(TextureWads *wads, char *bytes, size_t size, const char **fault);
// The name is as texture_name gives it. NULL if there is none.
const PackedTexture *texture_wads_find(const TextureWads *wads, const char *name);
void texture_wads_free(TextureWads *wads);

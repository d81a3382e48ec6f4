// Quake's paletted textures, and the palette that they need.
#pragma once

#include "formats/quake/quake.h"

enum { MIPTEX_NAME_SIZE = 16, MIPTEX_HEADER_SIZE = 40, PALETTE_SIZE = 768 };

typedef struct {
    uint8_t colors[256][3];
    bool found;
} QuakePalette;

// Looks for gfx/palette.lmp, loose or in pak0.pak, in each folder from that of the file at `path`
// upwards, and then in an id1 folder beside each. With none it warns, and gives greys.
void palette_require(const MeshAssets *assets, const char *path, QuakePalette *palette);

typedef struct {
    uint32_t width, height;
    const uint8_t *texels;      // NULL if the file only names the texture
    const uint8_t *own_palette; // 256 colours, as Half-Life's have, or NULL
} Miptex;

// The bytes start with its header. NULL, or else what is wrong with it.
const char *miptex_read(const char *bytes, size_t size, bool has_palette, Miptex *miptex);
// Sets the image, and the cut-out of what glows in it or NULL. Both become the caller's.
bool miptex_decode(const Miptex *miptex, const QuakePalette *palette, LevelMaterialKind kind,
                   Image *images[2], Error *error);

// Chooses up to 255 colours for a picture. One that has no more keeps them exactly.
#pragma once

#include "render/core/color.h"

#include <stdbool.h>
#include <stddef.h>

// One place of a GIF's 256 is left for transparency.
enum { PALETTE_SIZE = 255 };

typedef struct {
    int count;
    uint8_t colors[PALETTE_SIZE][3];
} Palette;

// Writes each pixel's place in the palette to `indices`. Alpha is ignored. False when out of
// memory.
bool palette_choose(const Pixel *pixels, size_t count, Palette *palette, uint8_t *indices);

// What a region records and a tile paints.
#pragma once

#include "render/core/kernels/facet.h"
#include "render/polygons/polygons.h"

// A vector of columns in one band.
struct PatchBlock {
    PatchBlock *next;
    const Patch *patch;
    int x, y;
    uint32_t rows[LANES];
};

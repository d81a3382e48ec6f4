// Paints facets in blocks: a vector of neighbouring columns, and up to a word of rows. A block goes
// through short loops one after another (texels, colours, light), since each then keeps its values
// in registers and a feature that is not used costs nothing.
#pragma once

#include "render/core/facet.h"
#include "render/core/kernels/fragments.h"

enum { BLOCK_ROWS = 32 };

typedef struct {
    vuint rows; // in each lane, a bit for each row from `y` on that is to be painted
    int x, y;
    int count; // of rows; no bit is set past them
} Block;

// A formula's gain over a facet. It depends on distance alone, so one entry for each step of a
// pixel towards the distance serves a whole line of pixels.
typedef struct {
    float per_x, per_y; // entries for each pixel from the tile's corner
    int first;          // the entry at that corner
    uint32_t blue_red[TILE_PITCH + TILE_MAX_HEIGHT + 3 * MAX_LANES];
    uint32_t green[TILE_PITCH + TILE_MAX_HEIGHT + 3 * MAX_LANES];
} GainTable;

// A facet on its way into a tile.
typedef struct {
    MipLevels levels; // of all its pixels, if `has_even_level`
    const Facet *facet;
    const SpatialCommand *command;
    Tile *tile;
    const Formula *formula; // that is to light its pixels later, or NULL
    const GainTable *gain;  // that lights them now, or NULL
    bool has_even_level;
    bool has_only_baked_light;
} Painter;

// `box` holds every pixel that will be painted, and lies within the tile, whose planes must have
// been fetched. `table` is room in which a formula that is a gain can be worked out ahead, or NULL.
void KERNEL(begin_facet)(Painter *painter, const Facet *facet, const SpatialCommand *command,
                         Tile *tile, Rect box, GainTable *table);
// Takes out the pixels that fail the depth test. False if none is left.
bool KERNEL(test_block)(const Painter *painter, Block *block);
void KERNEL(paint_block)(const Painter *painter, const Block *block);

// For the painter's own files.
void KERNEL(find_even_level)(Painter *painter, Rect box);
// True if each of the block's columns keeps to one level.
bool KERNEL(find_block_levels)(const Facet *facet, const Block *block, MipLevels *levels);
// `even` is the levels of every row, or NULL.
void KERNEL(texture_block)(const Facet *facet, const Block *block, const MipLevels *even,
                           vuint *texels);
// The second is for a plain material, and nothing else that colours the pixels.
void KERNEL(put_opaque_colors)(const Painter *painter, const Block *block, vuint *colors);
void KERNEL(put_opaque_texels)(const Painter *painter, const Block *block, const MipLevels *levels);
void KERNEL(map_sky)(const Facet *facet, const Block *block, vfloat *u, vfloat *v);

// Fits a block to the rows that are set in any of its lanes. False if there are none.
INLINE bool trim_block(Block *block) {
    uint32_t any = bits_of_any_lane(block->rows);
    if (!any) return false;
    int skipped = __builtin_ctz(any);
    block->rows >>= skipped;
    block->y += skipped;
    block->count = BLOCK_ROWS - __builtin_clz(any) - skipped;
    return true;
}

// A gradient as it goes down a block.
typedef struct {
    vfloat level; // on the origin's row
    float per_y;
} Slope;

INLINE Slope slope_of(const Facet *facet, Gradient gradient, int x) {
    return (Slope){gradient.start + gradient.per_x * (to_float(lane_numbers() + x) - facet->x),
                   gradient.per_y};
}

// `down` is from the origin.
INLINE vfloat slope_at(Slope slope, vfloat down) {
    return slope.level + slope.per_y * down;
}

// Goes down a block, with `down` as slope_at takes it. An origin lies on a 64th of a pixel, so the
// sums are exact, and do not depend on where the block starts.
#define EACH_BLOCK_ROW(row, down, facet, block)                                                    \
    for (int row = 0, row##_count = (block)->count; row < row##_count;)                            \
        for (vfloat down = splat_float((float)(block)->y - (facet)->y); row < row##_count;         \
             row++, down += 1)

typedef struct {
    float base;
    Slope weighted;
} VaryingSlope;

INLINE VaryingSlope varying_slope(const Facet *facet, int which, int x) {
    return (VaryingSlope){facet->varyings[which].base,
                          slope_of(facet, facet->varyings[which].weighted, x)};
}

// Exact for a value that is the same all over. `z` is the divisor's reciprocal.
INLINE vfloat varying_at(VaryingSlope varying, vfloat down, vfloat z) {
    return varying.base + slope_at(varying.weighted, down) * z;
}

// In fixed point, and with the base taken in, which saves an addition for each row.
INLINE Slope fixed_slope(const Facet *facet, int which, Slope divisor, int x) {
    VaryingSlope varying = varying_slope(facet, which, x);
    float part = varying.base - floor_float(splat_float(varying.base))[0];
    return (Slope){(varying.weighted.level + part * divisor.level) * TEXTURE_ONE,
                   (varying.weighted.per_y + part * divisor.per_y) * TEXTURE_ONE};
}

// Finds the places of a block's texels, for a plain material.
typedef struct {
    Slope divisor, u, v;
    MipLevels levels;
} PlaceFinder;

INLINE PlaceFinder place_finder(const Facet *facet, int x) {
    Slope divisor = slope_of(facet, facet->divisor, x);
    return (PlaceFinder){.divisor = divisor,
                         .u = fixed_slope(facet, PLANE_U, divisor, x),
                         .v = fixed_slope(facet, PLANE_V, divisor, x)};
}

INLINE vuint find_place(const PlaceFinder *finder, const MipLevels *levels, vfloat down) {
    vfloat z = 1 / slope_at(finder->divisor, down);
    return place_at(levels, slope_at(finder->u, down) * z, slope_at(finder->v, down) * z);
}

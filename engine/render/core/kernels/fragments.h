// The shading stage that triangles, walls, floors and billboards share: texturing, then storing lit
// pixels, or handing unlit ones to a formula.
#pragma once

#include "render/core/formula.h"
#include "render/core/kernels/pixels.h"
#include "render/core/mipmaps.h"

// A vector of pixels that passed the depth test.
typedef struct {
    LaneMask mask;
    vuint color; // straight alpha; without a formula, lit already
    vfloat depth;
    vfloat planes[PLANE_COUNT]; // for a formula: those that it reads
} Fragments;

// Translucent fragments are blended, and leave the depth buffer as it is.
INLINE void put_fragments(Tile *tile, int at, const Fragments *fragments, const Formula *formula,
                          bool translucent) {
    LaneMask mask = fragments->mask;
    if (!translucent) store_float_where(tile->depth + at, mask, fragments->depth);
    if (!formula) {
        vuint color = fragments->color;
        if (translucent) color = blend_over(premultiply_pixels(color), load_uint(tile->color + at));
        store_uint_where(tile->color + at, mask, color);
        return;
    }
    store_uint_where(tile->unlit + at, mask, fragments->color);
    unsigned planes = formula->planes;
#pragma GCC unroll 8
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        if (planes >> plane & 1)
            store_float_where(tile->planes[plane] + at, mask, fragments->planes[plane]);
}

// The mipmap level of each lane.
typedef struct {
    vint start, width, height;
} MipLevels;

// `step` is how many of the largest level's texels a pixel spans. The level drops at a step of 1.5,
// where texels start to be skipped often enough to shimmer.
#define MIP_BIAS (4.0F / 3)

INLINE MipLevels choose_levels(const Mipmaps *texture, vfloat step) {
    vint level =
        ((vint)clamp_float(step * MIP_BIAS, 1, (float)(1 << texture->last_level)) >> 23) - 127;
    MipLevels levels = {{0}, splat_int(texture->width), splat_int(texture->height)};
    if (!any_lane(level > 0)) return levels;
    levels.start = (vint)gather_uint(texture->starts, level);
    levels.width = max_int(levels.width >> level, splat_int(1));
    levels.height = max_int(levels.height >> level, splat_int(1));
    return levels;
}

// Texture coordinates are fixed-point, so their low 16 bits wrap as the texture repeats.
#define TEXTURE_ONE 65536.0F

INLINE vint wrap_coordinate(vfloat coordinate) {
    return to_int(clamp_float(coordinate - floor_float(coordinate), 0, 1) * TEXTURE_ONE);
}

// For a side of any length, without a division.
INLINE vint texel_of(vint coordinate, vint side) {
    return (vint)multiply_high((vushort)coordinate, (vushort)side);
}

// `column` is a level's start plus a texel across.
INLINE vint texel_place(vint column, vint row, vint width) {
    return column + multiply_pairs((vshort)row, (vshort)width);
}

INLINE vuint fetch_texels(const Mipmaps *texture, vint column, vint row, vint width) {
    return gather_uint(texture->texels, texel_place(column, row, width));
}

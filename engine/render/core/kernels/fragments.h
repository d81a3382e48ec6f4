// The shading stage that triangles, walls, floors and billboards share: texturing, then storing lit
// pixels, or handing unlit ones to a formula.
#pragma once

#include "render/core/formula.h"
#include "render/core/kernels/sampler.h"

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

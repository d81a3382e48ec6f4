// The last stage that facets and columns share: storing lit pixels, or handing unlit ones to a
// formula.
#pragma once

#include "render/core/formula.h"
#include "render/core/kernels/blend.h"
#include "render/core/kernels/sampler.h"

// A vector of pixels that passed the depth test.
typedef struct {
    LaneMask mask;
    vuint color; // straight alpha; without a formula, lit already
    vfloat depth;
    Blend blend;                // of translucent ones
    vfloat planes[PLANE_COUNT]; // for a formula: those that it reads
} Fragments;

// Translucent fragments are blended, and leave the depth buffer as it is.
INLINE void put_colors(Tile *tile, int at, const Fragments *fragments, const Formula *formula,
                       bool translucent) {
    vuint color = fragments->color;
    if (!translucent) store_float_where(tile->depth + at, fragments->mask, fragments->depth);
    if (translucent && !formula)
        color =
            blend_pixels(premultiply_pixels(color), load_uint(tile->color + at), fragments->blend);
    store_uint_where((formula ? tile->unlit : tile->color) + at, fragments->mask, color);
}

// The same, with the formula's inputs.
INLINE void put_fragments(Tile *tile, int at, const Fragments *fragments, const Formula *formula,
                          bool translucent) {
    put_colors(tile, at, fragments, formula, translucent);
    if (!formula) return;
    LaneMask mask = fragments->mask;
    unsigned planes = formula->planes;
#pragma GCC unroll 8
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        if (planes >> plane & 1)
            store_float_where(tile->planes[plane] + at, mask, fragments->planes[plane]);
}

// In place of a picture: each time that a pixel is drawn, it gets a little brighter.
INLINE void count_overdraw(Pixel *pixels, LaneMask mask) {
    store_uint_where(pixels, mask, blend_over(splat_uint(0x60603818), load_uint(pixels)));
}

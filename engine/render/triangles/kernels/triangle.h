// One triangle, ready to be filled a vector of pixels at a time.
#pragma once

#include "render/triangles/kernels/triangles.h"

// A value that is linear across the screen: `start` at the triangle's corner 0.
typedef struct {
    float start, per_x, per_y;
} Gradient;

// An edge function, whose sign bit is clear inside. `start` is at the box's top left pixel.
typedef struct {
    int32_t start, per_x, per_y;
} Edge;

// What filling with one colour takes.
typedef struct {
    Rect box;
    Edge edges[3];
    float x, y; // of corner 0, in pixels from the centre of pixel (0, 0)
    Gradient depth;
    Color color;
} Outline;

// A value at the origin, and how far it rises from the shape's corner 0 to its corners 1 and 2.
typedef struct {
    float start, rise[2];
} Varying;

typedef struct {
    Outline outline;
    // The shape's corner n + 1 weighs origin[n] + weights[n] / inverse_w at a pixel.
    float origin[2];
    Gradient inverse_w, weights[2];
    Varying planes[PLANE_COUNT]; // the light; u and v for a texture; those that a formula reads

    Varying channels[4]; // blue first, if it has corner colours
    const Mipmaps *texture;
    float edge_scales[3]; // from an edge function to pixels, or 0 for an edge that is not drawn
    bool has_corner_colors, outlined, translucent;
} Triangle;

// `item` is a Triangle, so that it may be deferred.
void KERNEL(fill_detailed)(const SpatialCommand *command, const void *item, Tile *tile);

// A vector of neighbouring columns of the box, as it goes down the rows that may be covered.
typedef struct {
    vint edges[3], outside;
    vfloat across, depth; // from corner 0; and the depth on its row
    int y, bottom, at;
} Sweep;

// Narrows the rows to those where each edge lets some lane in.
INLINE void trim_rows(const Outline *outline, int x, int *top, int *bottom) {
    float first = 0, last = (float)(*bottom - *top);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Edge edge = outline->edges[i];
        int32_t best =
            edge.start + edge.per_x * (x - outline->box.left) + MAX(edge.per_x, 0) * (LANES - 1);
        float crossing = (float)-best / (edge.per_y ? (float)edge.per_y : 1e-3F);
        if (edge.per_y >= 0)
            first = MAX(crossing, first);
        else
            last = MIN(crossing + 1.01F, last);
    }
    *bottom = *top + (int)MAX(last, 0);
    *top += (int)MIN(first, TILE_MAX_HEIGHT);
}

INLINE Sweep begin_sweep(const Outline *outline, const Tile *tile, int x) {
    Rect box = outline->box;
    Sweep sweep = {.y = box.top, .bottom = box.bottom};
    if (box.right - box.left > 16) trim_rows(outline, x, &sweep.y, &sweep.bottom);
    vint columns = lane_numbers() + (x - box.left);
    sweep.outside = columns | (box.right - box.left - 1 - columns);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Edge edge = outline->edges[i];
        sweep.edges[i] = edge.start + edge.per_y * (sweep.y - box.top) + edge.per_x * columns;
    }
    sweep.across = to_float(lane_numbers() + x) - outline->x;
    sweep.depth = outline->depth.start + outline->depth.per_x * sweep.across;
    sweep.at = tile_offset(tile, x, sweep.y);
    return sweep;
}

INLINE void next_row(const Outline *outline, Sweep *sweep) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        sweep->edges[i] += outline->edges[i].per_y;
    sweep->y++;
    sweep->at += TILE_PITCH;
}

// Vectors that start on a cache line are faster, but not if that takes two in place of one.
INLINE int first_column(Rect box) {
    return rect_width(box) <= LANES ? box.left : box.left & -LANES;
}

#define EACH_VECTOR_OF_PIXELS(sweep, outline, tile)                                                \
    for (int left = first_column((outline)->box); left < (outline)->box.right; left += LANES)      \
        for (Sweep sweep = begin_sweep(outline, tile, left); sweep.y < sweep.bottom;               \
             next_row(outline, &sweep))

INLINE float rows_down(const Outline *outline, const Sweep *sweep) {
    return (float)sweep->y - outline->y;
}

// The pixels that are covered and not hidden.
INLINE LaneMask test_pixels(const Outline *outline, const Sweep *sweep, const Tile *tile,
                            vfloat *depth) {
    *depth = sweep->depth + outline->depth.per_y * rows_down(outline, sweep);
    vint outside = sweep->edges[0] | sweep->edges[1] | sweep->edges[2] | sweep->outside;
    return where_at_least(where_less(splat_int(-1), outside), *depth,
                          load_float(tile->depth + sweep->at));
}

// `across` and `down` are from corner 0.
INLINE vfloat gradient_at(Gradient gradient, vfloat across, vfloat down) {
    return gradient.start + gradient.per_x * across + gradient.per_y * down;
}

// Where a vector of pixels is on the shape's triangle, in perspective.
typedef struct {
    vfloat w, weights[2];
} Place;

INLINE Place place_at(const Triangle *triangle, vfloat across, vfloat down) {
    vfloat w = 1 / gradient_at(triangle->inverse_w, across, down);
    return (Place){w,
                   {gradient_at(triangle->weights[0], across, down) * w,
                    gradient_at(triangle->weights[1], across, down) * w}};
}

INLINE Place place_pixels(const Triangle *triangle, const Sweep *sweep) {
    return place_at(triangle, sweep->across, splat_float(rows_down(&triangle->outline, sweep)));
}

// Exact for a value that is the same at every corner.
INLINE vfloat varying_at(Varying varying, const Place *place) {
    return varying.start +
           (varying.rise[0] * place->weights[0] + varying.rise[1] * place->weights[1]);
}

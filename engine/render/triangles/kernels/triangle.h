// One triangle, ready to be filled a vector of pixels at a time.
#pragma once

#include "render/triangles/kernels/triangles.h"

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

INLINE Outline make_outline(const Setup *setup, int lane) {
    Outline outline = {
        .box = {setup->left[lane], setup->top[lane], setup->right[lane], setup->bottom[lane]},
        .x = (float)setup->x[0][lane] / (1 << SUBPIXEL_BITS),
        .y = (float)setup->y[0][lane] / (1 << SUBPIXEL_BITS),
        .depth = {setup->depth[0][lane], setup->depth[1][lane], setup->depth[2][lane]},
        .color = setup->colors[lane],
    };
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        outline.edges[i] =
            (Edge){setup->edges[i][0][lane], setup->edges[i][1][lane], setup->edges[i][2][lane]};
    return outline;
}

// Keeps a copy of `size` bytes that begin with an Outline, to be drawn in its turn by its middle.
INLINE void defer(const Batch *batch, const Setup *setup, int lane, const Outline *outline,
                  size_t size, Translucent entry) {
    Tile *tile = batch->tile;
    void *kept = arena_take(tile->deferred_memory, size);
    if (!kept) {
        tile->out_of_memory = true;
        return;
    }
    entry.item = memcpy(kept, outline, size);
    entry.command = batch->spatial;
    float across = (float)(setup->x[1][lane] + setup->x[2][lane] - 2 * setup->x[0][lane]);
    float down = (float)(setup->y[1][lane] + setup->y[2][lane] - 2 * setup->y[0][lane]);
    tile_defer(
        tile,
        gradient_value(outline->depth, across / (3 << SUBPIXEL_BITS), down / (3 << SUBPIXEL_BITS)),
        entry);
}

// A vector of neighbouring columns of the box, as it goes down the rows that may be covered.
typedef struct {
    vint edges[3];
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
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Edge edge = outline->edges[i];
        sweep.edges[i] = edge.start + edge.per_y * (sweep.y - box.top) + edge.per_x * columns;
    }
    // Columns beyond the box start further outside an edge than a tile's rows can undo.
    sweep.edges[0] = (vint)select_where(where_negative(columns | (rect_width(box) - 1 - columns)),
                                        splat_uint(-(1 << 30)), (vuint)sweep.edges[0]);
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

// Aligned vectors are faster, but not if a narrow box then takes one more.
INLINE int first_column(Rect box) {
    int last = rect_width(box) - 1;
    bool takes_more = (last & (LANES - 1)) + (box.left & (LANES - 1)) >= LANES;
    return takes_more && last < 4 * LANES ? box.left : box.left & -LANES;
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
    vint outside = sweep->edges[0] | sweep->edges[1] | sweep->edges[2];
    return where_at_least(where_not_negative(outside), *depth, load_float(tile->depth + sweep->at));
}

// Fills tiny triangles with one to a lane: each step tests the same pixel of every triangle's box.
#include "render/triangles/kernels/covered.h"

enum { VECTORS = GROUP / LANES };

// At the top left pixel of each box.
typedef struct {
    vint edges[3], per_x[3], per_y[3];
    vint width, height, offset;
    vfloat depth[3], light[3]; // gradients
    vuint color;
} Stamps;

INLINE void begin_stamps(const Batch *batch, const Setup *setup, int first, uint32_t wanted,
                         bool smooth, Stamps *stamps) {
    vint chosen = lanes_of_bits(wanted >> first);
    vint left = load_int(setup->left + first), top = load_int(setup->top + first);
    stamps->width = (load_int(setup->right + first) - left) & chosen;
    stamps->height = (load_int(setup->bottom + first) - top) & chosen;
    stamps->offset = (top - batch->tile->rect.top) * TILE_PITCH + (left - batch->tile->rect.left);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        stamps->edges[i] = load_int(setup->edges[i][0] + first) & chosen;
        stamps->per_x[i] = load_int(setup->edges[i][1] + first);
        stamps->per_y[i] = load_int(setup->edges[i][2] + first);
        stamps->depth[i] = load_float(setup->depth[i] + first);
        if (smooth) stamps->light[i] = load_float(setup->lights[i] + first);
    }
    vfloat dx =
        to_float(left) - to_float(load_int(setup->x[0] + first)) * (1.0F / (1 << SUBPIXEL_BITS));
    vfloat dy =
        to_float(top) - to_float(load_int(setup->y[0] + first)) * (1.0F / (1 << SUBPIXEL_BITS));
    stamps->depth[0] += stamps->depth[1] * dx + stamps->depth[2] * dy;
    stamps->color = load_uint((smooth ? setup->colors : setup->lit_colors) + first);
    if (!smooth) return;
    // Perspective makes no difference across so few pixels.
    vector_slopes(setup, first, stamps->light, &stamps->light[1], &stamps->light[2]);
    stamps->light[0] += stamps->light[1] * dx + stamps->light[2] * dy;
}

// Where a vector of stamps has got to in a row.
typedef struct {
    vint edges[3], offset;
    vint room; // pixels left in the row, less one
    vfloat depth, light;
} Cursor;

INLINE Cursor begin_row(Stamps *stamps, int row, bool smooth) {
    Cursor cursor = {
        .offset = stamps->offset + row * TILE_PITCH,
        .room = ((stamps->height > row) & stamps->width) - 1,
        .depth = stamps->depth[0] + stamps->depth[2] * (float)row,
    };
    if (smooth) cursor.light = stamps->light[0] + stamps->light[2] * (float)row;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        cursor.edges[i] = stamps->edges[i];
        stamps->edges[i] += stamps->per_y[i];
    }
    return cursor;
}

INLINE int cover_pixel(const Stamps *stamps, Cursor *cursor, bool smooth, Covered *covered,
                       float *lights, int count) {
    uint32_t inside =
        mask_bits(~(cursor->edges[0] | cursor->edges[1] | cursor->edges[2] | cursor->room));
    if (smooth) store_packed(lights + count, inside, (vint)cursor->light);
    count = add_covered(covered, count, inside, cursor->offset, cursor->depth, stamps->color);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        cursor->edges[i] += stamps->per_x[i];
    cursor->room -= 1;
    cursor->offset += 1;
    cursor->depth += stamps->depth[1];
    if (smooth) cursor->light += stamps->light[1];
    return count;
}

// The whole group goes in step, so that equal depths are settled alike for any LANES.
INLINE void fill_stamps(const Batch *batch, const Setup *setup, uint32_t wanted, bool smooth) {
    Stamps stamps[VECTORS];
    vint widths = {0}, heights = {0};
    for (int i = 0; i < VECTORS; i++) {
        begin_stamps(batch, setup, i * LANES, wanted, smooth, &stamps[i]);
        widths = max_int(widths, stamps[i].width);
        heights = max_int(heights, stamps[i].height);
    }
    int width = 0, height = 0, count = 0;
#pragma GCC unroll 8
    for (int side = 0; side < TINY_SIDE; side++) {
        width += any_lane(side - widths);
        height += any_lane(side - heights);
    }
    Covered covered;
    float lights[MOST_COVERED + LANES];
    for (int row = 0; row < height; row++) {
        Cursor cursors[VECTORS];
#pragma GCC unroll 4
        for (int i = 0; i < VECTORS; i++)
            cursors[i] = begin_row(&stamps[i], row, smooth);
        for (int column = 0; column < width; column++) {
#pragma GCC unroll 4
            for (int i = 0; i < VECTORS; i++)
                count = cover_pixel(&stamps[i], &cursors[i], smooth, &covered, lights, count);
        }
    }
    for (int i = 0; smooth && i < count; i += LANES)
        store_uint(covered.colors + i, light_colors(load_uint(covered.colors + i),
                                                    light_factors(load_float(lights + i))));
    put_covered(batch->tile, &covered, count);
}

void KERNEL(fill_tiny)(const Batch *batch, const Setup *setup, uint32_t wanted) {
    if (batch->smooth)
        fill_stamps(batch, setup, wanted, true);
    else
        fill_stamps(batch, setup, wanted, false);
}

// Fills triangles of one colour, one by one.
#include "render/triangles/kernels/triangle.h"

INLINE Gradient make_gradient(const Setup *setup, int lane, float a, float b, float c) {
    int32_t x = setup->x[0][lane], y = setup->y[0][lane];
    float inverse_area = setup->inverse_area[lane];
    return (Gradient){
        a,
        SLOPE(b - a, c - a, (float)(setup->y[1][lane] - y), (float)(setup->y[2][lane] - y),
              inverse_area),
        SLOPE(b - a, c - a, (float)(x - setup->x[1][lane]), (float)(x - setup->x[2][lane]),
              inverse_area),
    };
}

INLINE vfloat gradient_at(Gradient gradient, vfloat across, float down) {
    return gradient.start + gradient.per_x * across + gradient.per_y * down;
}

static void blend_flat(const SpatialCommand *command, const void *item, Tile *tile) {
    (void)command;
    const Outline outline = *(const Outline *)item;
    vuint color = premultiply_pixels(splat_uint(outline.color));
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        vuint source =
            select_where(test_pixels(&outline, &sweep, tile, &depth), color, splat_uint(0));
        store_uint(tile->color + sweep.at, blend_over(source, load_uint(tile->color + sweep.at)));
    }
}

static void defer_flat(const Batch *batch, const Setup *setup, int lane) {
    Outline outline = make_outline(setup, lane);
    outline.color = setup->lit_colors[lane] & (outline.color | ~COLOR_BLACK);
    defer(batch, setup, lane, &outline, sizeof outline, (Translucent){.draw = blend_flat});
}

INLINE void fill_flat(Tile *tile, const Setup *setup, int lane, bool colored) {
    Outline outline = make_outline(setup, lane);
    vuint color = splat_uint(setup->lit_colors[lane]);
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        LaneMask mask = test_pixels(&outline, &sweep, tile, &depth);
        store_float_where(tile->depth + sweep.at, mask, depth);
        if (colored) store_uint_where(tile->color + sweep.at, mask, color);
    }
}

// At least how far a value's corners are apart.
INLINE float range_of(const float values[3][GROUP], int lane) {
    return fabsf(values[1][lane] - values[0][lane]) + fabsf(values[2][lane] - values[0][lane]);
}

// Perspective shifts a value by under a quarter of its range times the relative change in depth.
INLINE bool is_evenly_lit(const Setup *setup, int lane) {
    return range_of(setup->lights, lane) * range_of(setup->inverse_w, lane) <
           setup->inverse_w[0][lane] / 64;
}

INLINE void fill_smooth(Tile *tile, const Setup *setup, int lane, bool even) {
    Outline outline = make_outline(setup, lane);
    float lights[3], w[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        w[i] = setup->inverse_w[i][lane];
        lights[i] = even ? setup->lights[i][lane] : setup->lights[i][lane] * w[i];
    }
    Gradient weighted = make_gradient(setup, lane, lights[0], lights[1], lights[2]);
    Gradient divisor = make_gradient(setup, lane, w[0], w[1], w[2]);
    vuint color = splat_uint(outline.color);
    bool large = setup->bottom[lane] - setup->top[lane] > 16; // so a branch can be predicted
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        LaneMask mask = test_pixels(&outline, &sweep, tile, &depth);
        if (large && !any_set(mask)) continue;
        vfloat light = gradient_at(weighted, sweep.across, rows_down(&outline, &sweep));
        if (!even) light /= gradient_at(divisor, sweep.across, rows_down(&outline, &sweep));
        store_float_where(tile->depth + sweep.at, mask, depth);
        store_uint_where(tile->color + sweep.at, mask, light_colors(color, light_factors(light)));
    }
}

void KERNEL(fill_plain)(const Batch *batch, const Setup *setup, uint32_t wanted) {
    Tile *tile = batch->tile;
    EACH_BIT(bit, wanted) {
        int lane = (int)bit;
        if (tile->depth_only)
            fill_flat(tile, setup, lane, false);
        else if (setup->colors[lane] >> 24 < 255)
            defer_flat(batch, setup, lane);
        else if (!batch->smooth)
            fill_flat(tile, setup, lane, true);
        else if (batch->command->style.affine || is_evenly_lit(setup, lane))
            fill_smooth(tile, setup, lane, true);
        else
            fill_smooth(tile, setup, lane, false);
    }
}

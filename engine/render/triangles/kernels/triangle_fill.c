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

// A light that changes evenly over the screen goes in whole numbers, whose high halves are
// light_factors. Each gradient starts at the top left pixel of its triangle's box.
typedef struct {
    _Alignas(64) uint32_t start[GROUP], per_x[GROUP], per_y[GROUP];
} EvenLights;

// How far a value's corners are apart.
INLINE vfloat range_of(const vfloat values[3]) {
    return max_float(max_float(values[0], values[1]), values[2]) -
           min_float(min_float(values[0], values[1]), values[2]);
}

// Returns a bit for each triangle whose light is even.
INLINE uint32_t find_even_lights(const Batch *batch, const Setup *setup, int first,
                                 EvenLights *even) {
    const float one = 512 << 16, most = 16;
    vfloat lights[3], w[3], per_x, per_y;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        lights[i] = load_float(setup->lights[i] + first);
        w[i] = load_float(setup->inverse_w[i] + first);
    }
    vector_slopes(setup, first, lights, &per_x, &per_y);
    vint x = load_int(setup->x[0] + first), y = load_int(setup->y[0] + first);
    const int fraction = (1 << SUBPIXEL_BITS) - 1;
    vfloat back = per_x * to_float(x & fraction) + per_y * to_float(y & fraction);
    vuint step_x = (vuint)to_int(per_x * one), step_y = (vuint)to_int(per_y * one);
    store_uint(even->start + first,
               (vuint)to_int((lights[0] - back * (1.0F / (1 << SUBPIXEL_BITS))) * one) + (1 << 15) +
                   step_x * (vuint)(load_int(setup->left + first) - (x >> SUBPIXEL_BITS)) +
                   step_y * (vuint)(load_int(setup->top + first) - (y >> SUBPIXEL_BITS)));
    store_uint(even->per_x + first, step_x);
    store_uint(even->per_y + first, step_y);
    vint fits =
        abs_float(lights[0]) + range_of(lights) + abs_float(per_x) + abs_float(per_y) < most;
    // Perspective shifts a value by under a quarter of its range times the relative change in
    // depth.
    vint straight =
        (range_of(lights) * range_of(w) < w[0] / 64) | -(int)batch->command->style.affine;
    return mask_bits(fits & straight) << first;
}

INLINE void fill_even(Tile *tile, const Setup *setup, int lane, const EvenLights *even) {
    Outline outline = make_outline(setup, lane);
    vuint color = splat_uint(outline.color);
    uint32_t per_y = even->per_y[lane];
    for (int left = first_column(outline.box); left < outline.box.right; left += LANES) {
        Sweep sweep = begin_sweep(&outline, tile, left);
        vuint light = even->start[lane] + per_y * (uint32_t)(sweep.y - outline.box.top) +
                      even->per_x[lane] * (vuint)(lane_numbers() + (left - outline.box.left));
        for (; sweep.y < sweep.bottom; next_row(&outline, &sweep), light += per_y) {
            vfloat depth;
            LaneMask mask = test_pixels(&outline, &sweep, tile, &depth);
            vuint factors = (vuint)max_int((vint)light, (vint){0});
            store_float_where(tile->depth + sweep.at, mask, depth);
            store_uint_where(tile->color + sweep.at, mask,
                             light_bytes(color, spread_high_halves(factors, false),
                                         spread_high_halves(factors, true)));
        }
    }
}

INLINE void fill_smooth(Tile *tile, const Setup *setup, int lane, bool affine) {
    Outline outline = make_outline(setup, lane);
    float lights[3], w[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        w[i] = affine ? 1 : setup->inverse_w[i][lane];
        lights[i] = setup->lights[i][lane] * w[i];
    }
    Gradient weighted = make_gradient(setup, lane, lights[0], lights[1], lights[2]);
    Gradient divisor = make_gradient(setup, lane, w[0], w[1], w[2]);
    vuint color = splat_uint(outline.color);
    bool large = setup->bottom[lane] - setup->top[lane] > 16; // so a branch can be predicted
    EACH_VECTOR_OF_PIXELS(sweep, &outline, tile) {
        vfloat depth;
        LaneMask mask = test_pixels(&outline, &sweep, tile, &depth);
        if (large && !any_set(mask)) continue;
        float down = rows_down(&outline, &sweep);
        vfloat light =
            gradient_at(weighted, sweep.across, down) / gradient_at(divisor, sweep.across, down);
        store_float_where(tile->depth + sweep.at, mask, depth);
        store_uint_where(tile->color + sweep.at, mask, light_colors(color, light_factors(light)));
    }
}

void KERNEL(fill_plain)(const Batch *batch, const Setup *setup, uint32_t wanted) {
    Tile *tile = batch->tile;
    EvenLights lights;
    uint32_t even = 0;
    for (int first = 0; batch->smooth && first < GROUP; first += LANES)
        if (wanted >> first & ((1U << LANES) - 1))
            even |= find_even_lights(batch, setup, first, &lights);
    EACH_BIT(bit, wanted) {
        int lane = (int)bit;
        if (tile->depth_only)
            fill_flat(tile, setup, lane, false);
        else if (setup->colors[lane] >> 24 < 255)
            defer_flat(batch, setup, lane);
        else if (!batch->smooth)
            fill_flat(tile, setup, lane, true);
        else if (even >> lane & 1)
            fill_even(tile, setup, lane, &lights);
        else
            fill_smooth(tile, setup, lane, batch->command->style.affine);
    }
}

// Finds the light that a lightmap gives a block.
#include "render/core/kernels/facet_light.h"

enum { MOST_LIGHT = 2 * BAKED_ONE - 1, MOST_STEPS = BLOCK_ROWS + 1 };

// Rows are sampled that lie past the facet's edge. Keeping them a little within the outer luxels'
// middles changes nothing that shows, and spares them the sampler's care for edges.
INLINE vfloat keep_inside(vfloat coordinate, int side) {
    float margin = 0.51F / (float)side;
    return clamp_float(coordinate, margin, 1 - margin);
}

INLINE void find_places(const Facet *facet, int x, int top, int count, vfloat *restrict u,
                        vfloat *restrict v) {
    const Lightmap *lightmap = facet->material.lightmap;
    Slope divisor = slope_of(facet, facet->divisor, x);
    VaryingSlope across = varying_slope(facet, VARYING_LIGHTMAP, x);
    VaryingSlope below = varying_slope(facet, VARYING_LIGHTMAP + 1, x);
    vfloat down = splat_float((float)top - facet->y);
    for (int i = 0; i < count; i++, down += (float)(1 << lightmap->step_bits)) {
        vfloat z = 1 / max_float(slope_at(divisor, down), splat_float(1e-30F));
        u[i] = varying_at(across, down, z);
        v[i] = varying_at(below, down, z);
        if (!lightmap->step_bits) continue;
        u[i] = keep_inside(u[i], lightmap->width);
        v[i] = keep_inside(v[i], lightmap->height);
    }
}

INLINE vushort at_most(vushort value, uint16_t most) {
    vushort over = (vushort)(value > most);
    return (value & ~over) | (most & over);
}

INLINE void sum_layers(const Lightmap *lightmap, const Wrap wrap[2], const vfloat *u,
                       const vfloat *v, int count, BakedRow *restrict sums) {
    TexelAxis across = whole_axis(splat_int(lightmap->width), wrap[0]);
    TexelAxis down = whole_axis(splat_int(lightmap->height), wrap[1]);
    for (int layer = 0; layer < lightmap->layers; layer++) {
        vuint luxels[MOST_STEPS];
        sample_vectors(lightmap->luxels + (size_t)layer * lightmap->width * lightmap->height,
                       (vint){0}, &across, &down, lightmap->sampler.filter, u, v, count, luxels);
        vushort weight = lightmap->weights[layer] + (vushort){0};
        for (int i = 0; i < 2 * count; i++) {
            vushort *sum = &sums[i / 2].halves[i % 2];
            vushort light = scale_bytes(luxels[i / 2], i % 2, weight);
            *sum = at_most(layer ? *sum + at_most(light, MOST_LIGHT) : light, MOST_LIGHT);
        }
    }
}

void KERNEL(find_baked_light)(const Facet *facet, const Block *block, BakedRow *rows) {
    static const Wrap clamps[] = {WRAP_CLAMP, WRAP_CLAMP};
    const Lightmap *lightmap = facet->material.lightmap;
    const Wrap wrap[] = {lightmap->sampler.wrap[0], lightmap->sampler.wrap[1]};
    int bits = lightmap->step_bits, skipped = block->y & ((1 << bits) - 1);
    int count = ((skipped + block->count - 1) >> bits) + 1 + (bits > 0);
    vfloat u[MOST_STEPS], v[MOST_STEPS];
    find_places(facet, block->x, block->y - skipped, count, u, v);
    BakedRow steps[MOST_STEPS], *sums = bits ? steps : rows;
    if (wrap[0] == WRAP_CLAMP && wrap[1] == WRAP_CLAMP)
        sum_layers(lightmap, clamps, u, v, count, sums);
    else
        sum_layers(lightmap, wrap, u, v, count, sums);
    for (int step = 0, row = 0; bits && row < block->count; step++, skipped = 0) {
        vushort light[2], change[2];
        for (int i = 0; i < 2; i++) {
            // Rounded towards 0, so that it never overshoots into negative light.
            vshort gap = (vshort)(steps[step + 1].halves[i] - steps[step].halves[i]);
            change[i] = (vushort)((gap + (gap >> 15 & (int16_t)((1 << bits) - 1))) >> bits);
            light[i] = steps[step].halves[i] + change[i] * (uint16_t)skipped;
        }
        int end = MIN(row + (1 << bits) - skipped, block->count);
#pragma GCC unroll 4
        for (; row < end; row++) {
            rows[row] = (BakedRow){{light[0], light[1]}};
            light[0] += change[0];
            light[1] += change[1];
        }
    }
}

// Faint light has hardly a hue, or a formula that adds light of its own would show noise.
void KERNEL(split_baked_light)(const Facet *facet, const Block *block, vuint *colors,
                               vfloat *levels) {
    BakedRow rows[BLOCK_ROWS];
    KERNEL(find_baked_light)(facet, block, rows);
    for (int row = 0; row < block->count; row++) {
        const vushort *halves = rows[row].halves;
        vuint high = narrow_bytes(halves[0] >> 8, halves[1] >> 8);
        vuint low = narrow_bytes(halves[0] & 255, halves[1] & 255);
        vfloat channels[3];
        for (int i = 0; i < 3; i++)
            channels[i] = channel_of(high, 8 * i) * 256 + channel_of(low, 8 * i);
        vfloat most = max_float(max_float(channels[0], channels[1]), channels[2]);
        vfloat scale = 255 / max_float(most, splat_float(BAKED_ONE / 8.0F));
        vuint hue = splat_uint(COLOR_BLACK);
        for (int i = 0; i < 3; i++)
            hue |= channel_from(255 - (most - channels[i]) * scale, 8 * i);
        colors[row] = multiply_pixels(colors[row], hue);
        levels[row] = most * (1.0F / BAKED_ONE);
    }
}

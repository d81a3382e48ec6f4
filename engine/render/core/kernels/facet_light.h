// Lights a block's pixels as they are painted.
#pragma once

#include "render/core/kernels/facet.h"

INLINE bool changes(const Facet *facet, int varying) {
    return facet->changing >> varying & 1;
}

INLINE vint entries_for(float per_pixel, vint pixels) {
    return round_to_int(per_pixel * to_float(pixels));
}

enum { BAKED_BITS = 13, BAKED_ONE = 1 << BAKED_BITS };

// A lightmap's light for each channel of a row, in the order of scale_bytes.
typedef struct {
    vushort halves[2];
} BakedRow;

void KERNEL(find_baked_light)(const Facet *facet, const Block *block, BakedRow *rows);
// For a formula: multiplies the colours by the light's hue, and gives its brightest channel.
void KERNEL(split_baked_light)(const Facet *facet, const Block *block, vuint *colors,
                               vfloat *levels);

typedef enum { LIGHT_NONE, LIGHT_EVEN, LIGHT_CHANGING, LIGHT_TABLE, LIGHT_BAKED } LightKind;

// A block's light, for one of those kinds.
typedef struct {
    vuint factors;
    Slope divisor;
    VaryingSlope level;
    const GainTable *table;
    vint lanes;                  // each one's entry, from the least of them
    int32_t entries[BLOCK_ROWS]; // that least, for each row
    BakedRow baked[BLOCK_ROWS];
} BlockLight;

INLINE void begin_light(const Painter *painter, const Block *block, LightKind kind,
                        BlockLight *light) {
    const Facet *facet = painter->facet;
    if (kind == LIGHT_EVEN)
        light->factors = light_factors(splat_float(facet->varyings[PLANE_LIGHT].base));
    if (kind == LIGHT_CHANGING) {
        light->divisor = slope_of(facet, facet->divisor, block->x);
        light->level = varying_slope(facet, PLANE_LIGHT, block->x);
    }
    if (kind == LIGHT_BAKED) KERNEL(find_baked_light)(facet, block, light->baked);
    if (kind != LIGHT_TABLE) return;
    const GainTable *table = light->table = painter->gain;
    Rect tile = painter->tile->rect;
    vint entries = entries_for(table->per_x, lane_numbers() + (block->x - tile.left));
    int least = MIN(entries[0], entries[LANES - 1]);
    light->lanes = entries - least;
    for (int row = 0; row < block->count; row += LANES)
        store_int(light->entries + row,
                  entries_for(table->per_y, lane_numbers() + (block->y + row - tile.top)) +
                      (table->first + least));
}

INLINE vushort bake_half(vuint color, const BakedRow *light, bool last) {
    vushort product = scale_bytes(color, last, light->halves[last]);
    return (vushort)multiply_rounded((vshort){0} + (1 << (15 + 8 - BAKED_BITS)), (vshort)product);
}

// The result is opaque, unless it is left unlit.
INLINE vuint light_row(const BlockLight *light, LightKind kind, int row, vfloat down, vuint color) {
    if (kind == LIGHT_NONE) return color;
    if (kind == LIGHT_EVEN) return light_colors(color, light->factors);
    if (kind == LIGHT_CHANGING)
        return light_colors(color, light_factors(varying_at(light->level, down,
                                                            1 / slope_at(light->divisor, down))));
    if (kind == LIGHT_BAKED)
        return narrow_bytes(bake_half(color, &light->baked[row], false),
                            bake_half(color, &light->baked[row], true)) |
               COLOR_BLACK;
    int entry = light->entries[row];
    return light_channels(color,
                          permute_lanes(load_uint(light->table->blue_red + entry), light->lanes),
                          permute_lanes(load_uint(light->table->green + entry), light->lanes));
}

// Calls an inline function with the painter's kind of light as a constant last argument.
#define WITH_LIGHT(painter, function, ...)                                                         \
    do {                                                                                           \
        if ((painter)->gain)                                                                       \
            function(__VA_ARGS__, LIGHT_TABLE);                                                    \
        else if ((painter)->has_only_baked_light)                                                  \
            function(__VA_ARGS__, LIGHT_BAKED);                                                    \
        else if ((painter)->facet->unlit)                                                          \
            function(__VA_ARGS__, LIGHT_NONE);                                                     \
        else if (changes((painter)->facet, PLANE_LIGHT))                                           \
            function(__VA_ARGS__, LIGHT_CHANGING);                                                 \
        else                                                                                       \
            function(__VA_ARGS__, LIGHT_EVEN);                                                     \
    } while (0)

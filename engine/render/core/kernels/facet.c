// Colours, lights and stores a block's pixels.
#include "render/core/kernels/facet_light.h"

bool KERNEL(test_block)(const Painter *painter, Block *block) {
    const Facet *facet = painter->facet;
    const float *stored = painter->tile->depth + tile_offset(painter->tile, block->x, block->y);
    Slope depth = slope_of(facet, facet->depth, block->x);
    vuint passed = {0}, bit = splat_uint(1);
    EACH_BLOCK_ROW(row, down, facet, block) {
        passed |= bit & (vuint)(slope_at(depth, down) >= load_float(stored + row * TILE_PITCH));
        bit += bit;
    }
    block->rows &= passed;
    return trim_block(block);
}

static void multiply_by_corner_colors(const Facet *facet, const Block *block, vuint *colors) {
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    VaryingSlope channels[4];
    for (int i = 0; i < 4; i++)
        channels[i] = varying_slope(facet, VARYING_COLOR + i, block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vfloat z = 1 / slope_at(divisor, down);
        vuint mixed = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            mixed |= channel_from(varying_at(channels[i], down, z), 8 * i);
        colors[row] = multiply_pixels(colors[row], mixed);
    }
}

static void draw_outline(const Facet *facet, const Block *block, vuint *colors) {
    const FacetOutline *outline = &facet->outline;
    Slope edges[3];
    for (int i = 0; i < 3; i++)
        edges[i] = slope_of(facet, outline->distances[i], block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vfloat distance = min_float(min_float(slope_at(edges[0], down), slope_at(edges[1], down)),
                                    slope_at(edges[2], down));
        vfloat cover = clamp_float(outline->reach - distance, 0, 1) * (float)(outline->color >> 24);
        vuint part = (vuint)to_int(cover + 0.5F);
        vuint color = scale_pixels(splat_uint(outline->color | COLOR_BLACK), part) +
                      scale_pixels(colors[row], 255 - part);
        // Nothing blends an opaque face, so over a hole in its texture the line is all or nothing.
        colors[row] =
            facet->translucent ? color : (color | COLOR_BLACK) & (vuint)((vint)color >> 31);
    }
}

INLINE void light_rows(const Painter *painter, const Block *block, vuint *restrict colors,
                       LightKind kind) {
    BlockLight light;
    begin_light(painter, block, kind, &light);
    EACH_BLOCK_ROW(row, down, painter->facet, block)
    colors[row] = with_alpha_of(light_row(&light, kind, row, down, colors[row]), colors[row]);
}

// Before any other light. `levels` is for a formula.
static void apply_lightmap(const Painter *painter, const Block *block, vuint *colors,
                           vfloat *levels) {
    if (painter->formula)
        KERNEL(split_baked_light)(painter->facet, block, colors, levels);
    else
        light_rows(painter, block, colors, LIGHT_BAKED);
}

static void scale_light_plane(const Painter *painter, const Block *block, const LaneMask *masks,
                              const vfloat *levels) {
    Tile *tile = painter->tile;
    float *values = tile->planes[PLANE_LIGHT] + tile_offset(tile, block->x, block->y);
    for (int row = 0; row < block->count; row++, values += TILE_PITCH)
        store_float_where(values, masks[row], load_float(values) * levels[row]);
}

// The inputs that the formula reads.
static void put_planes(const Painter *painter, const Block *block, const LaneMask *masks) {
    const Facet *facet = painter->facet;
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    int corner = tile_offset(painter->tile, block->x, block->y);
    vfloat z[BLOCK_ROWS];
    if (painter->formula->planes & facet->changing)
        EACH_BLOCK_ROW(row, down, facet, block) z[row] = 1 / slope_at(divisor, down);
    EACH_BIT(plane, painter->formula->planes) {
        float *values = painter->tile->planes[plane] + corner;
        if (plane == PLANE_DISTANCE) {
            Slope distance = slope_of(facet, facet->distance, block->x);
            bool linear = painter->command->view->orthographic;
            EACH_BLOCK_ROW(row, down, facet, block)
            store_float_where(values + row * TILE_PITCH, masks[row],
                              linear ? slope_at(distance, down) : 1 / slope_at(distance, down));
        } else if (changes(facet, (int)plane)) {
            VaryingSlope varying = varying_slope(facet, (int)plane, block->x);
            EACH_BLOCK_ROW(row, down, facet, block)
            store_float_where(values + row * TILE_PITCH, masks[row],
                              varying_at(varying, down, z[row]));
        } else {
            vfloat value = splat_float(facet->varyings[plane].base);
            for (int row = 0; row < block->count; row++)
                store_float_where(values + row * TILE_PITCH, masks[row], value);
        }
    }
}

// Any pixels: with holes, blended, or left to a formula.
static void put_any(const Painter *painter, const Block *block, const vuint *colors,
                    const vfloat *baked, bool holed) {
    const Facet *facet = painter->facet;
    Tile *tile = painter->tile;
    const Formula *formula = painter->formula;
    bool translucent = facet->translucent;
    Slope depth = slope_of(facet, facet->depth, block->x);
    int at = tile_offset(tile, block->x, block->y);
    LaneMask masks[BLOCK_ROWS];
    vuint rows = block->rows;
    Fragments fragments;
    fragments.blend = painter->command->blend;
    EACH_BLOCK_ROW(row, down, facet, block) {
        fragments.color = holed ? colors[row] : colors[row] | COLOR_BLACK;
        fragments.depth = slope_at(depth, down);
        fragments.mask = masks[row] =
            where_negative((vint)(rows << 31)) & where_any_bit(fragments.color, COLOR_BLACK);
        put_colors(tile, at, &fragments, formula, translucent);
        if (!formula && tile->waiting) // what it covers need not be lit
            store_uint_where(tile->unlit + at, fragments.mask, (vuint){0});
        rows >>= 1;
        at += TILE_PITCH;
    }
    if (!formula) return;
    put_planes(painter, block, masks);
    if (facet->material.lightmap && formula->planes & 1U << PLANE_LIGHT)
        scale_light_plane(painter, block, masks, baked);
}

static void put_depths(const Painter *painter, const Block *block) {
    Slope depth = slope_of(painter->facet, painter->facet->depth, block->x);
    float *depths = painter->tile->depth + tile_offset(painter->tile, block->x, block->y);
    EACH_BLOCK_ROW(row, down, painter->facet, block)
    store_float_where(depths + row * TILE_PITCH, where_any_bit(block->rows, 1U << row),
                      slope_at(depth, down));
}

void KERNEL(paint_block)(const Painter *painter, const Block *block) {
    const Facet *facet = painter->facet;
    const Material *material = &facet->material;
    const Mipmaps *texture = material->texture;
    bool has_corner_colors = changes(facet, VARYING_COLOR);
    bool outlined = !facet->sky_shape && facet->outline.color >> 24;
    bool holed =
        facet->translucent || (!facet->solid && texture && texture->opacity != TEXTURE_OPAQUE);
    bool simple = !holed && !outlined && !painter->formula && !painter->tile->waiting;
    if (painter->tile->depth_only && !holed) {
        put_depths(painter, block);
        return;
    }
    bool lightmap_apart = material->lightmap && !painter->has_only_baked_light;
    vuint colors[BLOCK_ROWS];
    vfloat baked[BLOCK_ROWS];
    if (texture) {
        MipLevels own;
        const MipLevels *even = painter->has_even_level                         ? &painter->levels
                                : KERNEL(find_block_levels)(facet, block, &own) ? &own
                                                                                : NULL;
        if (simple && even && material->plain && facet->color == COLOR_WHITE &&
            !has_corner_colors && !lightmap_apart) {
            KERNEL(put_opaque_texels)(painter, block, even);
            return;
        }
        KERNEL(texture_block)(facet, block, even, colors);
    }
    for (int row = 0; (!texture || facet->color != COLOR_WHITE) && row < block->count; row++)
        colors[row] = texture ? multiply_pixels(colors[row], splat_uint(facet->color))
                              : splat_uint(facet->color);
    if (has_corner_colors) multiply_by_corner_colors(facet, block, colors);
    if (lightmap_apart) apply_lightmap(painter, block, colors, baked);
    if (simple) {
        KERNEL(put_opaque_colors)(painter, block, colors);
        return;
    }
    if (!painter->formula) WITH_LIGHT(painter, light_rows, painter, block, colors);
    if (outlined) draw_outline(facet, block, colors);
    put_any(painter, block, colors, baked, holed);
}

// Colours, lights and stores a block's pixels.
#include "render/core/kernels/facet.h"

INLINE bool changes(const Facet *facet, int varying) {
    return facet->changing >> varying & 1;
}

INLINE vint entries_for(float per_pixel, vint pixels) {
    return round_to_int(per_pixel * to_float(pixels));
}

// A pixel takes the nearest entry, which is as good as its own only if neighbours are nearly equal.
static bool changes_slowly(const uint32_t *factors, int count) {
    enum { MOST_CHANGE = 3 }; // half of it is under one level of a colour
    vint steep = {0};
    for (int i = 0; i + 1 < count; i += LANES) {
        vushort change = (vushort)load_uint(factors + i + 1) - (vushort)load_uint(factors + i);
        steep |= (vint)(change + MOST_CHANGE > 2 * MOST_CHANGE) & (lane_numbers() < count - 1 - i);
    }
    return !any_lane(steep != 0);
}

// `box` starts and ends on multiples of MAX_LANES. False if the table will not do.
static bool fill_gain_table(const Painter *painter, Rect box, GainTable *table) {
    const Facet *facet = painter->facet;
    Rect tile = painter->tile->rect;
    Gradient distance = facet->distance;
    float step = MAX(fabsf(distance.per_x), fabsf(distance.per_y));
    table->per_x = step > 0 && step < INFINITY ? CLAMP(distance.per_x / step, -1, 1) : 0;
    table->per_y = step > 0 && step < INFINITY ? CLAMP(distance.per_y / step, -1, 1) : 0;
    vint across = box.left - tile.left + (-(lane_numbers() & 1) & (rect_width(box) - 1));
    vint down = box.top - tile.top + (-(lane_numbers() >> 1 & 1) & (rect_height(box) - 1));
    vint corners = entries_for(table->per_x, across) + entries_for(table->per_y, down);
    table->first = -lowest_lane(corners);
    int count = table->first + highest_lane(corners) + 1;
    float start = gradient_value(distance, (float)tile.left - facet->x, (float)tile.top - facet->y);

    float distances[TILE_MAX_HEIGHT];
    Stretch stretch = {.distances = distances};
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        stretch.planes[plane] = facet->varyings[plane].base;
    for (int done = 0; done < count; done += TILE_MAX_HEIGHT) {
        stretch.count = MIN(count - done, TILE_MAX_HEIGHT);
        for (int i = 0; i < stretch.count; i += LANES) {
            vfloat value = start + step * to_float(lane_numbers() + (done + i - table->first));
            if (!painter->command->view->orthographic)
                value = 1 / max_float(value, splat_float(1e-30F));
            store_float(distances + i, value);
        }
        const Formula *formula = painter->command->formula;
        formula->gain(formula, &stretch, table->blue_red + done, table->green + done);
    }
    return table->per_x == 0 || table->per_y == 0 ||
           (changes_slowly(table->blue_red, count) && changes_slowly(table->green, count));
}

void KERNEL(begin_facet)(Painter *painter, const Facet *facet, const SpatialCommand *command,
                         Tile *tile, Rect box, GainTable *table) {
    const Formula *formula = facet->unlit ? NULL : command->formula;
    painter->facet = facet;
    painter->command = command;
    painter->tile = tile;
    Rect vectors = {box.left & -MAX_LANES, box.top, (box.right + MAX_LANES - 1) & -MAX_LANES,
                    box.bottom};
    bool is_gain = table && formula && formula->gain && fill_gain_table(painter, vectors, table);
    painter->formula = is_gain ? NULL : formula;
    painter->gain = is_gain ? table : NULL;
    if (painter->formula) tile_begin_surfaces(tile, command, box);
    if (facet->material.texture) KERNEL(find_even_level)(painter, box);
}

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

// Light changes slowly over a surface, so a lightmap needs no mipmaps.
static void multiply_by_lightmap(const Facet *facet, const Block *block, vuint *colors) {
    const Mipmaps *lightmap = facet->material.lightmap;
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    VaryingSlope u = varying_slope(facet, VARYING_LIGHTMAP, block->x);
    VaryingSlope v = varying_slope(facet, VARYING_LIGHTMAP + 1, block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vfloat z = 1 / slope_at(divisor, down);
        vuint light =
            sample_pixels(lightmap->texels, lightmap->width, lightmap->height, lightmap->sampler,
                          varying_at(u, down, z), varying_at(v, down, z));
        colors[row] = multiply_pixels(colors[row], light | COLOR_BLACK);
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

typedef enum { LIGHT_NONE, LIGHT_EVEN, LIGHT_CHANGING, LIGHT_TABLE } LightKind;

// A block's light, for one of those kinds.
typedef struct {
    vuint factors;
    Slope divisor;
    VaryingSlope level;
    const GainTable *table;
    vint lanes;                  // each one's entry, from the least of them
    int32_t entries[BLOCK_ROWS]; // that least, for each row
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

// The result is opaque, unless it is left unlit.
INLINE vuint light_row(const BlockLight *light, LightKind kind, int row, vfloat down, vuint color) {
    if (kind == LIGHT_NONE) return color;
    if (kind == LIGHT_EVEN) return light_colors(color, light->factors);
    if (kind == LIGHT_CHANGING)
        return light_colors(color, light_factors(varying_at(light->level, down,
                                                            1 / slope_at(light->divisor, down))));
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
        else if ((painter)->facet->unlit)                                                          \
            function(__VA_ARGS__, LIGHT_NONE);                                                     \
        else if (changes((painter)->facet, PLANE_LIGHT))                                           \
            function(__VA_ARGS__, LIGHT_CHANGING);                                                 \
        else                                                                                       \
            function(__VA_ARGS__, LIGHT_EVEN);                                                     \
    } while (0)

INLINE void light_rows(const Painter *painter, const Block *block, vuint *restrict colors,
                       LightKind kind) {
    BlockLight light;
    begin_light(painter, block, kind, &light);
    EACH_BLOCK_ROW(row, down, painter->facet, block)
    colors[row] = with_alpha_of(light_row(&light, kind, row, down, colors[row]), colors[row]);
}

// The common case in one loop: opaque pixels that are lit here. With `texels`, `colors` holds their
// places there.
INLINE void put_opaque_rows(const Painter *painter, const Block *block, const vuint *colors,
                            const Color *texels, bool whole, LightKind kind) {
    const Facet *facet = painter->facet;
    Tile *tile = painter->tile;
    BlockLight light;
    begin_light(painter, block, kind, &light);
    Slope depth = slope_of(facet, facet->depth, block->x);
    Pixel *pixels = tile->color + tile_offset(tile, block->x, block->y);
    float *depths = tile->depth + tile_offset(tile, block->x, block->y);
    vuint rows = block->rows;
    EACH_BLOCK_ROW(row, down, facet, block) {
        vuint color = texels ? gather_stored(texels, &colors[row]) : colors[row];
        color = light_row(&light, kind, row, down, color) | COLOR_BLACK;
        if (whole) {
            store_uint(pixels, color);
            store_float(depths, slope_at(depth, down));
        } else {
            LaneMask mask = where_negative((vint)(rows << 31));
            store_uint_where(pixels, mask, color);
            store_float_where(depths, mask, slope_at(depth, down));
            rows >>= 1;
        }
        pixels += TILE_PITCH;
        depths += TILE_PITCH;
    }
}

INLINE void put_opaque(const Painter *painter, const Block *block, const vuint *colors,
                       bool are_places, LightKind kind) {
    bool whole = all_lanes(block->rows == UINT32_MAX >> (BLOCK_ROWS - block->count));
    if (are_places && whole)
        put_opaque_rows(painter, block, colors, painter->facet->material.texture->texels, true,
                        kind);
    else if (are_places)
        put_opaque_rows(painter, block, colors, painter->facet->material.texture->texels, false,
                        kind);
    else if (whole)
        put_opaque_rows(painter, block, colors, NULL, true, kind);
    else
        put_opaque_rows(painter, block, colors, NULL, false, kind);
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
static void put_any(const Painter *painter, const Block *block, const vuint *colors, bool holed) {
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
    if (formula) put_planes(painter, block, masks);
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
    vuint colors[BLOCK_ROWS];
    bool are_places = texture && KERNEL(texture_block)(painter, block, colors);
    if (are_places &&
        !(simple && facet->color == COLOR_WHITE && !has_corner_colors && !material->lightmap)) {
        for (int row = 0; row < block->count; row++)
            colors[row] = gather_stored(texture->texels, &colors[row]);
        are_places = false;
    }
    for (int row = 0; (!texture || facet->color != COLOR_WHITE) && row < block->count; row++)
        colors[row] = texture ? multiply_pixels(colors[row], splat_uint(facet->color))
                              : splat_uint(facet->color);
    if (has_corner_colors) multiply_by_corner_colors(facet, block, colors);
    if (material->lightmap) multiply_by_lightmap(facet, block, colors);
    if (simple) {
        WITH_LIGHT(painter, put_opaque, painter, block, colors, are_places);
        return;
    }
    if (!painter->formula) WITH_LIGHT(painter, light_rows, painter, block, colors);
    if (outlined) draw_outline(facet, block, colors);
    put_any(painter, block, colors, holed);
}

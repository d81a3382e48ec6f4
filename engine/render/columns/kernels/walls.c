// Paints the spans of walls and billboards.
#include "render/columns/kernels/span_rows.h"

enum { LONGEST_RUN = 64 };

// How a span's columns meet its texture. At row y, v is start + step * (y - horizon).
typedef struct {
    const Mipmaps *texture;
    Color tint;
    MipLevels levels; // `start` includes each lane's column
    float horizon, start, whole;
    vfloat step;
    vuint blue_red, green;
} Mapping;

INLINE Mapping map_texture(const View *view, const Span *span, vfloat distance, bool repeats) {
    const Look *look = &span->look;
    const Mipmaps *texture = look->texture;
    double level = look->offset[1] + (double)look->scale[1] * span->height;
    Mapping mapping = {
        .texture = texture,
        .tint = look->color,
        .horizon = (float)(view->center[1] - 0.5),
        .whole = repeats ? (float)floor(level) : 0,
        .step = (view->orthographic ? splat_float(1) : distance) *
                (float)(look->scale[1] / view->focal),
        .blue_red = load_uint(span->blue_red),
        .green = load_uint(span->green),
    };
    mapping.start = (float)(level - mapping.whole) * TEXTURE_ONE;
    if (texture) {
        // Along the wall a texel may be half a pixel wide: glancing walls look better less blurred.
        vfloat across = abs_float(load_float(span->u_step)) * ((float)texture->width / 2);
        mapping.levels = choose_levels(
            texture, max_float(across, abs_float(mapping.step) * (float)texture->height));
        mapping.levels.start += texel_of(wrap_to_fixed(load_float(span->u)), mapping.levels.width);
    }
    mapping.step *= TEXTURE_ONE;
    return mapping;
}

INLINE vfloat v_at(const Mapping *mapping, int y) {
    return mapping->start + mapping->step * ((float)y - mapping->horizon);
}

INLINE vuint lit_unless(const Formula *formula, const Mapping *mapping, vuint color) {
    return formula ? color : light_channels(color, mapping->blue_red, mapping->green);
}

INLINE vuint wall_place(const Mapping *mapping, vint row) {
    return (vuint)texel_place(mapping->levels.start, row, mapping->levels.width);
}

INLINE vuint fetch_wall(const Mapping *mapping, const vuint *place) {
    return tinted(gather_stored(mapping->texture->texels, place), mapping->tint);
}

INLINE void put_row(Tile *tile, const Rows *rows, const Mapping *mapping, Fragments *fragments,
                    const Formula *formula, bool translucent) {
    fragments->planes[PLANE_V] = v_at(mapping, rows->y) * (1 / TEXTURE_ONE) + mapping->whole;
    put_pixels(tile, rows, fragments, formula, translucent);
}

// Of a repeat, in 32 bits, so that sums wrap as the texture does.
INLINE vuint to_fraction(vfloat repeats) {
    vfloat rest = repeats - floor_float(repeats + 0.5F);
    return (vuint)to_int(clamp_float(rest * 0x1p32F, -0x1p31F, 0x1.FFFFFEp30F));
}

INLINE vint texel_row(const Mapping *mapping, vuint fraction) {
    return texel_of((vint)(fraction >> 16), mapping->levels.height);
}

// How many rows can pass with no lane crossing more than one texel's edge, rounding included.
INLINE int run_length(const Mapping *mapping) {
    vfloat texel = TEXTURE_ONE / to_float(mapping->levels.height) - 2;
    return lowest_lane(to_int(clamp_float(texel / abs_float(mapping->step), 1, LONGEST_RUN)));
}

// What a wall shows where a run starts.
typedef struct {
    vint texel_row;
    vuint color;
} RunStart;

// Short loops, one after another, keep the processor fuller than one.
INLINE void fetch_starts(const Mapping *mapping, vuint v, vuint stride, int count,
                         const Formula *formula, RunStart *starts) {
    for (int i = 0; i < count; i++, v += stride) {
        starts[i].texel_row = texel_row(mapping, v);
        starts[i].color = wall_place(mapping, starts[i].texel_row);
    }
    for (int i = 0; i < count; i++) {
        vuint texels = fetch_wall(mapping, &starts[i].color);
        starts[i].color = formula ? texels | COLOR_BLACK : lit_unless(NULL, mapping, texels);
    }
    starts[count].color = starts[count - 1].color;
}

// Within a run each lane shows the texel of its start or that of its end, so a near wall is fetched
// and lit once in many rows.
INLINE void paint_textured(Tile *tile, Rows rows, const Mapping *mapping, Fragments fragments,
                           const Formula *formula) {
    int level_row = pixel_edge(mapping->horizon);
    vuint step = to_fraction(mapping->step * (1 / TEXTURE_ONE));
    vuint v = to_fraction(v_at(mapping, level_row) * (1 / TEXTURE_ONE)) +
              step * (uint32_t)(rows.y - level_row);
    int length = run_length(mapping);
    RunStart starts[TILE_MAX_HEIGHT + 1];
    fetch_starts(mapping, v, step * (uint32_t)length, (rows.end - rows.y + length - 2) / length + 1,
                 formula, starts);
    uint32_t runs = 0, runs_a_row = divide_up(1 << 16, length); // in 65536ths
    EACH_ROW(rows) {
        const RunStart *run = starts + (runs >> 16);
        fragments.mask = visible(&rows, tile, fragments.depth);
        fragments.color = select_where(where_equal(texel_row(mapping, v), run->texel_row),
                                       run->color, run[1].color);
        put_row(tile, &rows, mapping, &fragments, formula, false);
        v += step;
        runs += runs_a_row;
    }
}

INLINE void paint_plain(Tile *tile, Rows rows, const Mapping *mapping, Fragments fragments,
                        const Formula *formula) {
    fragments.color = lit_unless(formula, mapping, splat_uint(mapping->tint | COLOR_BLACK));
    EACH_ROW(rows) {
        fragments.mask = visible(&rows, tile, fragments.depth);
        put_row(tile, &rows, mapping, &fragments, formula, false);
    }
}

INLINE vint clamped_row(const Mapping *mapping, vfloat v) {
    return texel_of(to_int(clamp_float(v, 0, TEXTURE_ONE - 1)), mapping->levels.height);
}

INLINE void put_see_through(Tile *tile, const Rows *rows, const Mapping *mapping,
                            Fragments *fragments, const Formula *formula, vuint color,
                            bool translucent) {
    fragments->mask &= where_any_bit(color, COLOR_BLACK);
    fragments->color = lit_unless(formula, mapping, color);
    if (translucent) fragments->color = with_alpha_of(fragments->color, color);
    put_row(tile, rows, mapping, fragments, formula, translucent);
}

INLINE void paint_see_through(Tile *tile, Rows rows, const Mapping *mapping, Fragments fragments,
                              const Formula *formula, bool translucent) {
    EACH_ROW(rows) {
        fragments.mask = visible(&rows, tile, fragments.depth);
        if (!any_set(fragments.mask)) continue;
        vuint color = splat_uint(mapping->tint);
        if (mapping->texture) {
            vuint place = wall_place(mapping, clamped_row(mapping, v_at(mapping, rows.y)));
            color = fetch_wall(mapping, &place);
        }
        put_see_through(tile, &rows, mapping, &fragments, formula, color, translucent);
    }
}

// All its lanes are in one row of the texture.
INLINE void paint_billboard(Tile *tile, Rows rows, const Mapping *mapping, Fragments fragments,
                            const Formula *formula, bool translucent) {
    RowReader columns = row_reader(mapping->texture->texels, mapping->levels.start);
    ptrdiff_t pitch = mapping->levels.width[0];
    int32_t texel_rows[TILE_MAX_HEIGHT], first = rows.y;
    for (int y = first; y < rows.end; y += LANES) {
        vfloat below = to_float(lane_numbers() + y) - mapping->horizon;
        store_int(texel_rows + y - first,
                  clamped_row(mapping, mapping->start + mapping->step * below));
    }
    EACH_ROW(rows) {
        fragments.mask = visible(&rows, tile, fragments.depth);
        vuint texels = read_row(&columns, texel_rows[rows.y - first] * pitch);
        put_see_through(tile, &rows, mapping, &fragments, formula, tinted(texels, mapping->tint),
                        translucent);
    }
}

INLINE void paint_under(const Formula *formula, Rows rows, const SpatialCommand *command,
                        const Span *span, Tile *tile) {
    const View *view = command->view;
    bool translucent = look_is_translucent(&span->look) || command_blends(command);
    Fragments fragments = begin_fragments(span);
    fragments.blend = command->blend;
    fragments.depth = load_float(span->depth);
    fragments.planes[PLANE_DISTANCE] = view->orthographic ? -fragments.depth : 1 / fragments.depth;
    fragments.planes[PLANE_U] = load_float(span->u);
    Mapping mapping =
        map_texture(view, span, fragments.planes[PLANE_DISTANCE], span->kind == SPAN_WALL);
    if (rows.putting == PUT_TESTED && span->kind == SPAN_BILLBOARD && mapping.texture)
        paint_billboard(tile, rows, &mapping, fragments, formula, translucent);
    else if (rows.putting == PUT_TESTED && span->kind == SPAN_SEE_THROUGH)
        paint_see_through(tile, rows, &mapping, fragments, formula, translucent);
    else if (mapping.texture)
        paint_textured(tile, rows, &mapping, fragments, formula);
    else
        paint_plain(tile, rows, &mapping, fragments, formula);
}

void KERNEL(paint_vertical)(const SpatialCommand *command, const Span *span, Tile *tile,
                            Putting putting) {
    Rows rows = begin_rows(span, tile, putting);
    WITH_CASE(command, rows, paint_under, command, span, tile);
}

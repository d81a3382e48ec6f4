// Paints the pieces of walls and billboards.
#include "render/kernels/piece_rows.h"

enum { LONGEST_RUN = 32 };

// How a piece's columns meet its texture. At row y, v is start + step * (y - horizon).
typedef struct {
    const Mipmaps *texture;
    Color tint;
    MipLevels levels; // `start` includes each lane's column
    LevelColumns columns;
    float horizon, start, whole;
    vfloat step;
    vuint blue_red, green;
} Mapping;

INLINE Mapping map_texture(const View *view, const Piece *piece, vfloat distance, bool repeats) {
    const Coat *coat = &piece->coat;
    const Mipmaps *texture = coat->texture;
    double level = coat->offset[1] + (double)coat->scale[1] * piece->height;
    Mapping mapping = {
        .texture = texture,
        .tint = coat->color,
        .horizon = (float)(view->center[1] - 0.5),
        .whole = repeats ? (float)floor(level) : 0,
        .step = (view->orthographic ? splat_float(1) : distance) *
                (float)(coat->scale[1] / view->focal),
        .blue_red = load_uint(piece->blue_red),
        .green = load_uint(piece->green),
    };
    mapping.start = (float)(level - mapping.whole) * TEXTURE_ONE;
    if (texture) {
        // Along the wall a texel may be half a pixel wide: glancing walls look better less blurred.
        vfloat across = abs_float(load_float(piece->u_step)) * ((float)texture->width / 2);
        mapping.levels = choose_levels(
            texture, max_float(across, abs_float(mapping.step) * (float)texture->height));
        mapping.levels.start +=
            texel_of(wrap_coordinate(load_float(piece->u)), mapping.levels.width);
        mapping.columns = level_columns(texture, mapping.levels);
    }
    mapping.step *= TEXTURE_ONE;
    return mapping;
}

INLINE vfloat v_at(const Mapping *mapping, int y) {
    return mapping->start + mapping->step * ((float)y - mapping->horizon);
}

INLINE vint texel_row(const Mapping *mapping, int y, bool repeats) {
    vfloat v = v_at(mapping, y);
    return texel_of(to_int(repeats ? v : clamp_float(v, 0, TEXTURE_ONE - 1)),
                    mapping->levels.height);
}

INLINE vuint lit_unless(const Formula *formula, const Mapping *mapping, vuint color) {
    return formula ? color : light_channels(color, mapping->blue_red, mapping->green);
}

// Unless a wall is seen at a glance, its lanes are in one or two rows of the texture, which are
// several times faster to load than to gather.
INLINE vuint fetch_wall(const Mapping *mapping, vint row) {
    int first = row[0], last = row[LANES - 1];
    if (LANES == FEWEST_LANES || !mapping->columns.nearby ||
        any_lane(min_int(row ^ first, row ^ last) > 0))
        return fetch_texels(mapping->texture, mapping->levels.start, row, mapping->levels.width);
    return select_uint(row == first, fetch_nearby(&mapping->columns, first),
                       fetch_nearby(&mapping->columns, last));
}

INLINE vuint solid_color(const Formula *formula, const Mapping *mapping, vint row) {
    return lit_unless(formula, mapping,
                      tinted(fetch_wall(mapping, row), mapping->tint) | COLOR_BLACK);
}

INLINE void put_row(Tile *tile, const Rows *rows, const Mapping *mapping, Fragments *fragments,
                    const Formula *formula, bool translucent) {
    fragments->planes[PLANE_V] = v_at(mapping, rows->y) * (1 / TEXTURE_ONE) + mapping->whole;
    put_fragments(tile, rows->at, fragments, formula, translucent);
}

// How many rows can pass with no lane crossing more than one texel's edge, rounding included.
INLINE int run_length(const Mapping *mapping, const Rows *rows) {
    vfloat largest = max_float(abs_float(v_at(mapping, rows->y)),
                               abs_float(v_at(mapping, rows->end + LONGEST_RUN)));
    vfloat texel = TEXTURE_ONE / to_float(mapping->levels.height) - 3 - largest * 0x1p-21F;
    return lowest_lane(to_int(clamp_float(texel / abs_float(mapping->step), 1, LONGEST_RUN)));
}

// Within a run each lane shows the texel of its start or that of its end, so a near wall is fetched
// and lit once in many rows.
INLINE void paint_textured(Tile *tile, Rows rows, const Mapping *mapping, Fragments fragments,
                           const Formula *formula) {
    int length = run_length(mapping, &rows), end = rows.end;
    vint row = texel_row(mapping, rows.y, true);
    vuint color = solid_color(formula, mapping, row);
    while (rows.y < end) {
        rows.end = MIN(rows.y + length, end);
        vint next_row = texel_row(mapping, rows.end, true);
        vuint next_color = solid_color(formula, mapping, next_row);
        EACH_ROW(rows) {
            fragments.mask = visible(&rows, tile, fragments.depth);
            fragments.color =
                select_uint(texel_row(mapping, rows.y, true) == row, color, next_color);
            put_row(tile, &rows, mapping, &fragments, formula, false);
        }
        row = next_row;
        color = next_color;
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

INLINE void paint_see_through(Tile *tile, Rows rows, const Mapping *mapping, Fragments fragments,
                              const Formula *formula, const Piece *piece) {
    bool translucent = is_translucent(&piece->coat), square = piece->kind == PIECE_BILLBOARD;
    EACH_ROW(rows) {
        fragments.mask = visible(&rows, tile, fragments.depth);
        if (!square && !any_lane(fragments.mask)) continue;
        vint row = texel_row(mapping, rows.y, false);
        vuint color = splat_uint(mapping->tint);
        if (mapping->texture)
            color = tinted(square ? fetch_row(&mapping->columns, row[0]) : fetch_wall(mapping, row),
                           mapping->tint);
        fragments.mask &= (vint)(color >> 24) > 0;
        if (!any_lane(fragments.mask)) continue;
        fragments.color = with_alpha_of(lit_unless(formula, mapping, color), color);
        put_row(tile, &rows, mapping, &fragments, formula, translucent);
    }
}

INLINE void paint_under(const Formula *formula, const View *view, const Piece *piece, Tile *tile,
                        Rows rows) {
    Fragments fragments = begin_fragments(piece);
    fragments.depth = load_float(piece->depth);
    fragments.planes[PLANE_DISTANCE] = view->orthographic ? -fragments.depth : 1 / fragments.depth;
    fragments.planes[PLANE_U] = load_float(piece->u);
    Mapping mapping =
        map_texture(view, piece, fragments.planes[PLANE_DISTANCE], piece->kind == PIECE_WALL);
    if (piece->kind != PIECE_WALL)
        paint_see_through(tile, rows, &mapping, fragments, formula, piece);
    else if (mapping.texture)
        paint_textured(tile, rows, &mapping, fragments, formula);
    else
        paint_plain(tile, rows, &mapping, fragments, formula);
}

void KERNEL(paint_upright)(const SpatialCommand *command, const Piece *piece, Tile *tile,
                           bool tested) {
    Rows rows = begin_rows(piece, tile, tested);
    WITH_CASE(command, rows, paint_under, &command->view->view, piece, tile, rows);
}

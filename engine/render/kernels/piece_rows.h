// What the painters of pieces share. A vector is neighbouring columns, so a row of a piece is one
// store, and what differs only from column to column is worked out before the first row.
#pragma once

#include "render/kernels/pieces.h"

// A piece's rows within a tile.
typedef struct {
    vint top, bottom;
    int y, end, at;
} Rows;

INLINE Rows begin_rows(const Piece *piece, const Tile *tile, int top, int bottom) {
    int y = MAX(top, piece->box.top);
    return (Rows){load_int(piece->top), load_int(piece->bottom), y, MIN(bottom, piece->box.bottom),
                  tile_offset(tile, piece->box.left, y)};
}

#define EACH_ROW(rows) for (; (rows).y < (rows).end; (rows).y++, (rows).at += TILE_PITCH)

INLINE vint covered(const Rows *rows) {
    return (rows->top <= rows->y) & (rows->bottom > rows->y);
}

INLINE vint visible(const Rows *rows, const Tile *tile, vfloat depth) {
    return covered(rows) & (depth >= load_float(tile->depth + rows->at));
}

INLINE Fragments begin_fragments(const Piece *piece) {
    Fragments fragments = {0};
    fragments.planes[PLANE_LIGHT] = splat_float(piece->coat.light);
    fragments.planes[PLANE_VALUE] = splat_float(piece->coat.value);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        fragments.planes[PLANE_NORMAL_X + axis] = splat_float(piece->normal[axis]);
    return fragments;
}

INLINE vuint tinted(vuint texels, Color tint) {
    return tint == COLOR_WHITE ? texels : multiply_pixels(texels, splat_uint(tint));
}

// Texture columns that every lane reads in the same row, as the sky and billboards do.
typedef struct {
    const Color *first;
    vint offsets;
    ptrdiff_t pitch;
    bool nearby;
} LevelColumns;

// All lanes are at one level, and `start` has had their columns added.
INLINE LevelColumns level_columns(const Mipmaps *texture, MipLevels level) {
    int first = MIN(level.start[0], level.start[LANES - 1]);
    vint offsets = level.start - first;
    return (LevelColumns){texture->texels + first, offsets, level.width[0],
                          !any_lane(offsets | (2 * LANES - 1 - offsets))};
}

INLINE vuint fetch_row(const LevelColumns *columns, int row) {
    const Color *texels = columns->first + row * columns->pitch;
    return columns->nearby
               ? pick_lanes(load_uint(texels), load_uint(texels + LANES), columns->offsets)
               : gather_uint(texels, columns->offsets);
}

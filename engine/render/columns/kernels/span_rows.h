// What the painters of spans share. A vector is neighbouring columns, so a row of a span is one
// store, and what differs only from column to column is worked out before the first row.
#pragma once

#include "render/columns/kernels/spans.h"
#include "render/core/kernels/row_reader.h"

enum { KEPT_FLOORS = 8 };

// What is the same along each row of a floor, for the tile's rows from `first` up to `end`.
typedef struct {
    const Span *span; // one that shows it
    int first, end;
    _Alignas(64) float distances[TILE_MAX_HEIGHT], depths[TILE_MAX_HEIGHT];
    int32_t starts[TILE_MAX_HEIGHT], widths[TILE_MAX_HEIGHT], heights[TILE_MAX_HEIGHT];
    uint64_t lights[TILE_MAX_HEIGHT]; // a factor for each byte of a pixel
} FloorRows;

// What a world's spans share within a tile.
typedef struct {
    Putting putting; // of the opaque ones
    int floor_count;
    float slopes[TILE_MAX_HEIGHT + MAX_LANES], inverse_slopes[TILE_MAX_HEIGHT + MAX_LANES];
    FloorRows floors[KEPT_FLOORS]; // the latest
} TileRows;

void KERNEL(paint_floor)(const SpatialCommand *command, const Span *span, Tile *tile,
                         TileRows *tile_rows);

// A span's rows within a tile.
typedef struct {
    // How far each lane is below its top, and its height. Both are shifted by INT32_MIN, so that
    // one signed comparison tests both ends.
    vuint below, height;
    const Span *span;
    int y, end, at;
    Pixel *in_target;
    ptrdiff_t target_pitch;
    Putting putting;
} Rows;

INLINE Rows begin_rows(const Span *span, const Tile *tile, Putting putting) {
    int y = MAX(tile->rect.top, span->box.top);
    ptrdiff_t pitch = tile->target_width;
    return (Rows){
        .span = span,
        .y = y,
        .end = MIN(tile->rect.bottom, span->box.bottom),
        .at = tile_offset(tile, span->box.left, y),
        .in_target =
            tile->target_pixels + (y - tile->rect.top) * pitch + (span->box.left - tile->rect.left),
        .target_pitch = pitch,
        .putting = putting,
    };
}

// Only as the loop starts: GCC would keep a longer-lived vector in memory all through it.
INLINE void load_ends(Rows *rows) {
    vint top = load_int(rows->span->top), bottom = load_int(rows->span->bottom);
    rows->below = (vuint)((rows->y - top) ^ INT32_MIN);
    rows->height = (vuint)(max_int(bottom - top, splat_int(0)) ^ INT32_MIN);
}

INLINE void next_row(Rows *rows) {
    rows->y++;
    rows->below += 1;
    rows->at += TILE_PITCH;
    rows->in_target += rows->target_pitch;
}

#define EACH_ROW(rows) for (load_ends(&(rows)); (rows).y < (rows).end; next_row(&(rows)))

// Calls an inline function that takes the later formula and the rows first, in a copy for each
// common case.
#define WITH_CASE(command, rows, function, ...)                                                    \
    do {                                                                                           \
        const Formula *later = later_formula(command);                                             \
        if (later)                                                                                 \
            function(later, rows, __VA_ARGS__);                                                    \
        else if ((rows).putting == PUT_TESTED)                                                     \
            function(NULL, put_so(rows, PUT_TESTED), __VA_ARGS__);                                 \
        else if ((rows).putting == PUT_UNTESTED)                                                   \
            function(NULL, put_so(rows, PUT_UNTESTED), __VA_ARGS__);                               \
        else                                                                                       \
            function(NULL, put_so(rows, PUT_IN_TARGET), __VA_ARGS__);                              \
    } while (0)

INLINE Rows put_so(Rows rows, Putting putting) {
    rows.putting = putting;
    return rows;
}

INLINE LaneMask covered(const Rows *rows) {
    return where_less((vint)rows->below, (vint)rows->height);
}

INLINE LaneMask visible(const Rows *rows, const Tile *tile, vfloat depth) {
    if (rows->putting != PUT_TESTED) return covered(rows);
    return where_at_least(covered(rows), depth, load_float(tile->depth + rows->at));
}

INLINE Fragments begin_fragments(const Span *span) {
    Fragments fragments = {0};
    fragments.planes[PLANE_LIGHT] = splat_float(span->look.light);
    fragments.planes[PLANE_VALUE] = splat_float(span->look.value);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        fragments.planes[PLANE_NORMAL_X + axis] = splat_float(span->normal[axis]);
    return fragments;
}

INLINE void put_pixels(Tile *tile, const Rows *rows, const Fragments *fragments,
                       const Formula *formula, bool translucent) {
    if (formula || rows->putting != PUT_IN_TARGET) {
        put_fragments(tile, rows->at, fragments, formula, translucent);
        return;
    }
    store_uint_where(rows->in_target, fragments->mask, fragments->color);
    __builtin_prefetch(rows->in_target + MAX_LANES, 0, 2); // for the next columns
}

INLINE vuint tinted(vuint texels, Color tint) {
    return tint == COLOR_WHITE ? texels : multiply_pixels(texels, splat_uint(tint));
}

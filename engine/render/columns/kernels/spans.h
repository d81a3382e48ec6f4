// What a strip records and a tile paints: part of one surface, in one vector of columns.
#pragma once

#include "render/columns/columns.h"
#include "render/core/kernels/fragments.h"

typedef enum {
    SPAN_WALL,
    SPAN_SEE_THROUGH, // its texture may have holes, and does not repeat upwards
    SPAN_BILLBOARD,   // the same, textured and square to the view
    SPAN_FLOOR,       // a floor or a ceiling
    SPAN_SKY
} SpanKind;

struct Span {
    Span *next;
    Rect box; // a vector wide, around every lane's rows
    SpanKind kind;
    Look look;
    float height; // above the eye: of a floor, or of where a wall span's v is look.offset[1]
    float normal[3];
    float sorting_depth; // the same for all of a see-through wall's spans in a strip
    int32_t top[LANES], bottom[LANES];
    float depth[LANES];                     // a floor has that of the wall behind it
    uint32_t blue_red[LANES], green[LANES]; // a wall span's light
    float u[LANES], u_step[LANES];          // and its change from one column to the next
};

// How a span's pixels are put down.
typedef enum {
    PUT_TESTED,   // where they pass the depth test
    PUT_UNTESTED, // nothing can hide them
    PUT_IN_TARGET // nor will anything follow them, so they pass the tile by, and have no depth
} Putting;

// No pixel is opaque in two spans, so the sum of these tells whether an area is covered.
INLINE vint count_opaque_rows(const Span *span, Rect area) {
    if (span->kind == SPAN_SEE_THROUGH) return splat_int(0);
    vint top = max_int(load_int(span->top), splat_int(area.top));
    return max_int(min_int(load_int(span->bottom), splat_int(area.bottom)) - top, splat_int(0));
}

INLINE vfloat column_slopes(const View *view, int left) {
    return (to_float(lane_numbers() + left) + (float)(0.5 - view->center[0])) *
           (float)(1 / view->focal);
}

// The formula that spans leave their pixels to, if they cannot light them as they go.
INLINE const Formula *later_formula(const SpatialCommand *command) {
    return command->formula && !command->formula->gain ? command->formula : NULL;
}

INLINE void begin_spans(Tile *tile, const SpatialCommand *command, Rect area) {
    if (later_formula(command)) {
        tile_begin_surfaces(tile, command, area);
        return;
    }
    if (tile->depth_is != IN_TILE) tile_fetch(tile);
    tile_light(tile);
}

// The light_factors for `count` places on a span, under the default lighting or a gain.
INLINE void light_stretch(const Formula *formula, const Span *span, const float *distances,
                          int count, uint32_t *blue_red, uint32_t *green) {
    if (formula && formula->gain) {
        Stretch stretch = {.distances = distances, .count = count};
        stretch.planes[PLANE_LIGHT] = span->look.light;
        stretch.planes[PLANE_VALUE] = span->look.value;
        memcpy(stretch.planes + PLANE_NORMAL_X, span->normal, sizeof span->normal);
        formula->gain(formula, &stretch, blue_red, green);
        return;
    }
    for (int i = 0; i < count; i += LANES) {
        store_uint(blue_red + i, light_factors(splat_float(span->look.light)));
        store_uint(green + i, load_uint(blue_red + i));
    }
}

// Paints a wall's span, or a see-through one; translucent ones are blended at once.
void KERNEL(paint_vertical)(const SpatialCommand *command, const Span *span, Tile *tile,
                            Putting putting);

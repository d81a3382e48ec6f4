// The stages that a shape's triangles pass through in a tile:
// clusters.c -> (lines.c, or else hairlines.c) -> triangle_setup.c <-> (triangle_clip.c) ->
// triangle_tiny.c or triangle_fill.c
#pragma once

#include "render/core/kernels/fragments.h"
#include "render/triangles/shape_command.h"

enum {
    SUBPIXEL_BITS = 6,
    // Corners stay this many pixels from the target's middle, or are clipped to it. That keeps an
    // edge function within 32 bits across a tile.
    GUARD_BAND = 16000
};

// How far rounding may move a corner, as a part of its distance from the eye.
#define CORNER_ERROR 3e-7F

#define EACH_VECTOR(first) for (int first = 0; first < GROUP; first += LANES)

// A group of a shape's triangles on its way into a tile.
typedef struct {
    const ShapeCommand *command;
    Tile *tile;
    Rect area;
    const Cluster *cluster;
    const Mipmaps *texture;
    size_t group;
    float line_width; // above 0 when the triangles stand for lines or points
    bool smooth, has_corner_colors, outlined;
    bool plain; // one colour a triangle, under the default lighting
} Batch;

typedef struct Corners {
    _Alignas(64) float at[3][3][GROUP]; // corner, axis, triangle; as a Projection gives them
    float farthest[GROUP];              // the z that stands for a whole face, if one does
    // For triangles that were cut or made from the shape's: those, and how much of each of their
    // corners each of these has.
    const struct Corners *whole;
    float weights[3][3][GROUP];
    bool clipped;
} Corners;

// `wanted` has a bit for each triangle of the group.
void KERNEL(draw_triangles)(const Batch *batch, const Corners *corners, uint32_t wanted);
void KERNEL(draw_clipped)(const Batch *batch, const Corners *corners, int lane);
// Draws the edge from corner `from` to the next.
void KERNEL(draw_lines)(const Batch *batch, const Corners *corners, int from, uint32_t wanted);
// The same for those that are opaque and need no clipping, which it returns.
uint32_t KERNEL(draw_hairlines)(const Batch *batch, const Corners *corners, int from,
                                uint32_t wanted);

// Tinted, but not lit.
INLINE vuint group_colors(const Batch *batch, int first) {
    const ShapeCommand *command = batch->command;
    const Shape *shape = command->shape;
    size_t slot = batch->group * GROUP + first;
    vuint tint = splat_uint(command->style.tint);
    if (command->face_colors)
        return multiply_pixels(tint,
                               gather_uint(command->face_colors, load_int(shape->faces + slot)));
    if (!shape->colors || batch->has_corner_colors) return tint;
    return multiply_pixels(tint, load_uint(shape->colors + slot));
}

// What triangle_setup.c works out for a group.
typedef struct {
    _Alignas(64) int32_t x[3][GROUP], y[3][GROUP]; // in subpixels, from the centre of pixel (0, 0)
    int32_t left[GROUP], top[GROUP], right[GROUP], bottom[GROUP]; // cut to the batch's area
    // For each edge, a function whose sign bit is clear inside: its value at the box's top left
    // pixel, then its steps along x and y.
    int32_t edges[3][3][GROUP];
    float inverse_w[3][GROUP];
    float inverse_area[GROUP]; // above 0 for a back face
    float depth[3][GROUP];     // at corner 0, then its slopes along x and y
    float lights[3][GROUP];    // unless smooth, only the first
    Color colors[GROUP];
    Color lit_colors[GROUP]; // for plain, flat triangles
} Setup;

enum { TINY_SIDE = 5 };

// For plain triangles no more than TINY_SIDE pixels across.
void KERNEL(fill_tiny)(const Batch *batch, const Setup *setup, uint32_t wanted);
// For any.
void KERNEL(fill_each)(const Batch *batch, const Corners *corners, const Setup *setup,
                       uint32_t wanted);

// The macros serve scalars and vectors alike.

// A gradient's slope along x. Along y, pass the negated x differences.
#define SLOPE(rise_1, rise_2, dy_1, dy_2, inverse_area)                                            \
    (((rise_1) * (dy_2) - (rise_2) * (dy_1)) * (inverse_area))

// Raises one number of a packed normal to the top, for an arithmetic shift down by 22.
#define RAISE_AXIS(packed, axis) ((packed) << (22 - 10 * (axis)))

INLINE void vector_slopes(const Setup *setup, int first, const vfloat values[3], vfloat *per_x,
                          vfloat *per_y) {
    vint x = load_int(setup->x[0] + first), y = load_int(setup->y[0] + first);
    vfloat x1 = to_float(x - load_int(setup->x[1] + first)),
           x2 = to_float(x - load_int(setup->x[2] + first));
    vfloat y1 = to_float(load_int(setup->y[1] + first) - y),
           y2 = to_float(load_int(setup->y[2] + first) - y);
    vfloat rise_1 = values[1] - values[0], rise_2 = values[2] - values[0];
    vfloat inverse_area = load_float(setup->inverse_area + first);
    *per_x = SLOPE(rise_1, rise_2, y1, y2, inverse_area);
    *per_y = SLOPE(rise_1, rise_2, x1, x2, inverse_area);
}

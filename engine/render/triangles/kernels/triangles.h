// The stages that a shape's triangles pass through in a tile:
// clusters.c -> (pose.c) -> (lines.c, or else hairlines.c) -> triangle_setup.c <->
// (triangle_clip.c) -> triangle_tiny.c, triangle_fill.c or triangle_facets.c
#pragma once

#include "render/core/kernels/facet.h"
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
    const SpatialCommand *spatial; // its own, or its glow
    Tile *tile;
    Rect area;
    const Cluster *cluster;
    const Mipmaps *texture;
    const Lightmap *lightmap;
    size_t group;
    const TriangleGroup *triangles;          // the group's, as posed
    const uint32_t (*corner_normals)[GROUP]; // likewise, if it is smooth
    uint32_t open_edges;                     // as the shape's, unless they are not to be widened
    bool exact_depth;                        // otherwise a face has one depth all over
    float line_width;                        // above 0 when the triangles stand for lines or points
    Color tint;
    int layers;                 // by which it is brought forward
    bool one_sided, lit, unlit; // the last is as in a Facet
    bool smooth, has_corner_colors, outlined;
    bool by_second_uvs; // the texture is placed as a lightmap is
    bool translucent;   // whatever the triangles' colours
    bool plain;         // one colour a triangle, under the default lighting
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
    vuint tint = splat_uint(batch->tint);
    if (batch->spatial == command->glow) return tint;
    if (command->face_colors)
        return multiply_pixels(tint,
                               gather_uint(command->face_colors, load_int(shape->faces + slot)));
    if (!command->colors || batch->has_corner_colors) return tint;
    return multiply_pixels(tint, load_uint(command->colors->faces + slot));
}

// What triangle_setup.c works out for a group.
typedef struct {
    _Alignas(64) int32_t x[3][GROUP], y[3][GROUP]; // in subpixels, from the centre of pixel (0, 0)
    int32_t left[GROUP], top[GROUP], right[GROUP], bottom[GROUP]; // cut to the batch's area
    // For each edge, a function whose sign bit is clear inside: its value at the box's top left
    // pixel, then its steps along x and y.
    int32_t edges[3][3][GROUP];
    int32_t widening[GROUP]; // subpixels, if the batch has open edges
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
// For plain ones that are flat, or else opaque and whole.
void KERNEL(fill_plain)(const Batch *batch, const Setup *setup, uint32_t wanted);
// For any.
void KERNEL(fill_facets)(const Batch *batch, const Corners *corners, const Setup *setup,
                         uint32_t wanted);

// A cluster's triangles in a pose.
typedef struct {
    _Alignas(64) TriangleGroup groups[CLUSTER_TRIANGLES / GROUP];
    uint32_t corner_normals[CLUSTER_TRIANGLES / GROUP][3][GROUP];
} PosedCluster;

void KERNEL(pose_cluster)(const Batch *batch, PosedCluster *posed);
// For each cluster that touches the area. `exact_depth` is as in a Batch.
void KERNEL(draw_clusters)(const ShapeCommand *command, Tile *tile, Rect area, bool exact_depth);

// For scalars and vectors alike: a gradient's slope along x. Along y, pass the negated x
// differences.
#define SLOPE(rise_1, rise_2, dy_1, dy_2, inverse_area)                                            \
    (((rise_1) * (dy_2) - (rise_2) * (dy_1)) * (inverse_area))

// Of length NORMAL_ONE.
INLINE void unpack_normals(vuint packed, vfloat normal[3]) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = to_float((vint)(packed << (22 - 10 * axis)) >> 22);
}

INLINE vfloat dot_vectors(const vfloat a[3], const vfloat b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE vfloat transform_row(const float row[4], vfloat x, vfloat y, vfloat z) {
    return row[0] * x + row[1] * y + (row[2] * z + row[3]);
}

INLINE float widest_line(const MeshStyle *style) {
    float widest = MAX(style->line_width, style->point_size);
    return MAX(widest, 1);
}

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

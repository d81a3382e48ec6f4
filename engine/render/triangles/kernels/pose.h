// What pose.c and the stages of a draw, pose_rig.c and pose_deform.c, share.
#pragma once

#include "render/triangles/kernels/triangles.h"

// Both are for one part. This takes vertices, and the other clusters.
void KERNEL(rig_vertices)(const ShapeCommand *command, size_t first, size_t end);
void KERNEL(deform_clusters)(ShapeCommand *command, size_t first, size_t end);

// A position that is too large to work with becomes NaN, and its triangles are not drawn.
INLINE void drop_unusable(vfloat position[3]) {
    vint usable = abs_float(position[0]) + abs_float(position[1]) + abs_float(position[2]) < 1e37F;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        position[axis] = (vfloat)((vint)position[axis] | ~usable);
}

// Of any length. One of no length, or NaN, gives 0.
INLINE vuint pack_normals(const vfloat normal[3]) {
    vfloat squares = dot_vectors(normal, normal), scale = NORMAL_ONE / sqrt_float(squares);
    vuint packed = {0};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        packed |= ((vuint)round_to_int(normal[axis] * scale) & 1023) << 10 * axis;
    return packed & (vuint)((squares > 0) & (squares < INFINITY));
}

// Edges are measured in this, so that their products stay within floats.
INLINE float shape_unit(const ShapeCommand *command) {
    return 1 / MAX(command->extent[0] + command->extent[1] + command->extent[2], 1e-30F);
}

// Twice the area, towards the front.
INLINE void triangle_normals(const vfloat corners[3][4], float unit, vfloat normal[3]) {
    vfloat edges[2][3];
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++)
        edges[i / 3][i % 3] = (corners[1 + i / 3][i % 3] - corners[0][i % 3]) * unit;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        normal[axis] = edges[0][u] * edges[1][v] - edges[0][v] * edges[1][u];
    }
}

// Reads x, y, z and the normal of a vector of corners. `vertices` are their cluster's.
INLINE void load_corners(const float *vertices, const uint16_t *corners, vfloat values[4]) {
    int32_t places[LANES];
#pragma GCC unroll 16 // or GCC widens them in a vector, and picks them out again
    EACH_LANE(lane) places[lane] = corners[lane];
    load_fours(vertices, places, values);
}

// Reads a vector of vertices that follow each other.
INLINE void load_vertices(const float (*vertices)[4], vfloat values[4]) {
    static const int32_t places[] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};
    load_fours(vertices[0], places, values);
}

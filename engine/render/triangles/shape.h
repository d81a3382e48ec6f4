// A mesh laid out for the rasterizer. Its triangles are sorted into small clusters of neighbours,
// so that a tile transforms only those that touch it and skips those that are hidden, whatever
// the file's order. Corners are written out, not indexed: transforming one again costs less than
// a gather does.
#pragma once

#include "render/core/image.h"
#include "render/core/tile.h"

enum {
    GROUP = MAX_LANES, // triangles that are set up together, on every instruction set
    CLUSTER_TRIANGLES = 128,
    // A triangle's marks. Bit n: the edge from corner n is its polygon's.
    MARK_LAYER_SHIFT = 3,
    MARK_TOP_LAYER = 31,
    NORMAL_ONE = 511 // normals are packed as three signed 10-bit numbers, x lowest
};

typedef struct {
    float positions[3][3][GROUP]; // corner, axis, triangle
    uint32_t normals[GROUP];      // of the face
} TriangleGroup;

// A line runs from a triangle's corner 0 to its corner 1; a point is a line of no length.
typedef enum { CLUSTER_FACES, CLUSTER_LINES, CLUSTER_POINTS } ClusterKind;

typedef struct {
    uint32_t first_group;
    uint16_t count;
    uint16_t texture; // as in a mesh's face_textures
    uint8_t kind;
    bool has_corner_colors;
} Cluster;

typedef struct {
    float center[3][MAX_LANES], extent[3][MAX_LANES];
} ClusterBounds;

// A triangle's slot is GROUP * its group + its place there.
typedef struct Shape {
    Shared shared;
    float center[3], extent[3];
    Cluster *clusters;
    ClusterBounds *bounds; // for MAX_LANES clusters each
    uint32_t cluster_count;
    TriangleGroup *groups;

    // By slot; the last four may be NULL.
    uint32_t *faces;
    uint8_t *marks;
    Color *colors;
    Color (*corner_colors)[3];
    float (*corner_uvs)[3][2];
    uint32_t (*corner_normals)[3][GROUP]; // by group; made for the first smooth draw

    bool layered;    // some face lies on another
    bool polygonal;  // some face has over three corners
    uint32_t *bases; // for each face, the one that it lies on, or itself; NULL unless layered
} Shape;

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
    uint16_t material; // as in a mesh's face_materials
    uint8_t kind;
} Cluster;

typedef struct {
    float center[3][MAX_LANES], extent[3][MAX_LANES];
} ClusterBounds;

// The colours of a shape's triangles, apart from it so that they can change while it is in use.
// Any array may be NULL.
typedef struct ShapeColors {
    Shared shared;
    Color *faces;               // by slot
    Color (*corners)[3][GROUP]; // by group
    bool *uneven;               // by cluster: some triangle's corners differ
    Color *vertices;            // as in ShapeVertices
    bool translucent;           // some colour is
} ShapeColors;

// The corners of a group's triangles, by corner and then by triangle.
typedef struct {
    uint16_t places[3][GROUP]; // of their vertices in a pose, in floats from the cluster's first
    uint16_t flipped[3];       // a bit for each whose normal points to the back of its face
} GroupCorners;

// The indexed form of a shape that moves. Each cluster has its own copy of the vertices that it
// uses, padded to MAX_LANES, so that it can be posed and measured by itself.
typedef struct {
    uint32_t *starts;      // of each cluster's, and then their count
    GroupCorners *corners; // by group
    struct ShapeVertex {
        uint32_t source;   // the mesh's vertex, or UINT32_MAX for a point that cuts up a star
        uint32_t smoothed; // the first vertex with the same position and normal
        float position[3]; // when it was laid out
        uint32_t normal;   // packed; 0 if it has none
        float uv[2];       // as the mesh has them
    } * items;
} ShapeVertices;

// What moves a shape's vertices as a model is animated. Each block of MAX_LANES vertices has a term
// for every joint and every morph target that moves any of them.
typedef struct {
    uint32_t joint;
    float weights[MAX_LANES];
} SkinTerm;

typedef struct {
    uint32_t target;
    float moves[6][MAX_LANES]; // of the position, and of a normal whose length is NORMAL_ONE
} MorphTerm;

typedef struct {
    uint32_t first_skin, first_morph;
} RigBlock;

typedef struct {
    RigBlock *blocks; // and one more, where the last one's terms end
    SkinTerm *skin;
    MorphTerm *morph;
} ShapeRig;

// Where a shape's vertices are, if they are not where it was laid out.
typedef struct Pose {
    Shared shared;
    float (*vertices)[4]; // as in ShapeVertices: x, y, z and the bits of a packed normal
    ClusterBounds *bounds;
} Pose;

// A part of a texture that faces keep to, from 0 to 1. An axis that they do not keep to has NaN.
typedef struct {
    float low[2], high[2];
} AtlasCell;

// A triangle's slot is GROUP * its group + its place there. Once made, a shape only gains parts.
typedef struct Shape {
    Shared shared;
    float center[3], extent[3];
    Cluster *clusters;
    ClusterBounds *bounds; // for MAX_LANES clusters each
    uint32_t cluster_count, group_count;
    TriangleGroup *groups;
    uint32_t *faces; // by slot
    uint8_t *marks;  // likewise

    // By group; any may be NULL.
    float (*uvs)[3][2][GROUP], (*lightmap_uvs)[3][2][GROUP];
    uint32_t (*corner_normals)[3][GROUP]; // made for the first smooth draw
    uint16_t *open_edges;                 // a bit for each triangle that may have an unshared edge

    bool layered;    // some face lies on another
    bool polygonal;  // some face has over three corners
    uint32_t *bases; // for each face, the one that it lies on, or itself; NULL unless layered

    bool has_cells;       // they are found for the first textured draw
    uint32_t *face_cells; // for each face, one of `cells`; NULL if none keeps to a part
    AtlasCell *cells;

    ShapeVertices vertices; // all NULL, until it first moves
    ShapeRig rig;           // likewise, until a rig first moves it
} Shape;

static inline size_t shape_vertex_count(const Shape *shape) {
    return shape->vertices.starts[shape->cluster_count];
}

// The bytes that a pose's arrays take, and a pose with them in such a block.
static inline size_t pose_size(const Shape *shape) {
    return shape_vertex_count(shape) * sizeof(float[4]) +
           divide_up(shape->cluster_count, MAX_LANES) * sizeof(ClusterBounds);
}

static inline Pose pose_within(const Shape *shape, void *block) {
    float(*vertices)[4] = block;
    return (Pose){.vertices = vertices,
                  .bounds = (ClusterBounds *)(vertices + shape_vertex_count(shape))};
}

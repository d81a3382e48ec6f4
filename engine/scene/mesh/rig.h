// What moves a mesh's vertices as a model is animated: morph targets first, and then joints.
#pragma once

#include "base/array.h"
#include "render/triangles/shape.h"
#include "scene/mesh/mesh.h"

typedef struct {
    uint32_t joint;
    float weight; // a vertex's add up to 1; those of 0 are unused
} Influence;

// How a target moves one vertex, at a weight of 1.
typedef struct {
    uint32_t vertex, target;
    float position[3], normal[3];
} MorphMove;

typedef struct {
    float low[3], high[3]; // it is empty if low is above high
} Box;

// A zeroed one moves nothing.
typedef struct {
    Influence *influences; // so many for each vertex, or NULL
    uint32_t influence_count, target_count;
    ARRAY(MorphMove) moves;

    // Worked out by rig_finish.
    uint32_t joint_count;
    uint32_t *move_starts; // of each vertex's moves, and then their count; NULL if there are none
    Box *joint_boxes;      // round the vertices that each joint moves
    float (*target_reach)[3]; // the farthest that each target moves a vertex along each axis
} Rig;

// A rig in a pose.
typedef struct {
    const Rig *rig;              // or NULL
    const float (*joints)[3][4]; // from the mesh's axes; NULL leaves the mesh unskinned
    const float *weights;        // of the targets
} RigPose;

// Call once it is filled in. False when out of memory.
bool rig_finish(Rig *rig, const Mesh *mesh);
void rig_free(Rig *rig);

// Whether the pose may move any vertex.
bool rig_moves(const RigPose *pose);
// Turns a box round the mesh at rest into one that is sure to hold it in the pose.
void rig_bound(const RigPose *pose, float center[3], float extent[3]);
// Gives an indexed shape its ShapeRig, unless it has one. False when out of memory.
bool rig_lay_out(const Rig *rig, Shape *shape);

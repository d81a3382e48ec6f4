// A model in a pose of its own. Clips and scripts set its nodes' placements; matrices are worked
// out from those when they are next asked for. Posing allocates nothing.
#pragma once

#include "scene/model/model_data.h"

typedef struct {
    Placement placement;
    bool hidden;
    // Derived.
    bool shows;    // it is in the scene, and neither it nor an ancestor is hidden
    Affine matrix; // to the model's axes
} NodePose;

// One block of counted memory holds it all.
typedef struct {
    Shared shared;
    ModelData *data;
    NodePose *nodes;
    float *weights;
    float (*joints)[3][4]; // derived
    bool is_stale;         // set it after changing a node
} Model;

// At rest. It retains the data. Both give NULL when out of memory.
Model *model_create(ModelData *data);
Model *model_clone(const Model *model);

// A `weight` below 1 goes only that part of the way from the pose so far.
// Before a clip's first key and after its last, those hold.
void model_animate(Model *model, const Clip *clip, double seconds, float weight);
void model_reset_pose(Model *model);
// The two share their data.
void model_copy_pose(Model *model, const Model *other, float weight);

// Brings what is derived up to date.
void model_update(Model *model);

// A mesh where a node, or one of its instances, puts it.
typedef struct {
    const ModelMesh *mesh;
    Affine matrix;
    RigPose pose;
    uint32_t next_node, next_instance;
} ModelPart;

// Steps through the parts that show, starting from a zeroed one. False after the last.
bool model_next_part(Model *model, ModelPart *part);

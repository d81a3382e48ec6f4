// What a model's file holds: a tree of nodes, some with meshes, and skins and clips that move them.
// It never changes once it is read, so clones share it.
#pragma once

#include "base/arena.h"
#include "scene/mesh/rig.h"
#include "scene/model/affine.h"
#include "scene/model/clip.h"

// Of vertices, corners and joints, counted each time that a node or an instance places them.
enum { MODEL_MAX_PLACED = 1 << 29 };

// Where a node is in its parent: scaled, then turned, then moved.
typedef struct {
    double position[3];
    float orientation[4], scale[3];
} Placement;

#define PLACEMENT_IDENTITY ((Placement){.orientation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

typedef struct {
    Mesh *mesh;
    Rig rig;
    const char **target_names; // or NULL; so may each be
    size_t triangle_count;
} ModelMesh;

typedef struct {
    uint32_t *nodes, joint_count;
    Affine *inverse_binds;
    size_t first_joint; // among all the model's
} Skin;

// All that it points to may be NULL.
typedef struct ModelNode {
    const char *name, *extras; // the latter is JSON
    const struct ModelNode *parent;
    Placement rest;
    Affine *matrix; // as the file gave it: it may shear, so it stands for `rest`
    const ModelMesh *mesh;
    const Skin *skin;
    size_t first_weight; // of its mesh's morph targets, among all the model's
    Affine *instances;
    uint32_t instance_count;
    bool in_scene, hidden;
} ModelNode;

// Its arrays and strings are in its arena.
typedef struct ModelData {
    Shared shared;
    Arena arena;
    ModelNode *nodes;
    uint32_t *order; // of the nodes, parents before their children
    ModelMesh *meshes;
    Skin *skins;
    Clip *clips;
    uint32_t node_count, mesh_count, skin_count, clip_count;
    float *weights; // at rest
    size_t weight_count, joint_count;
    const char *extras;
} ModelData;

// All three give NULL when out of memory.
ModelData *model_data_create(void);
// Zeroed memory that lasts as long as the data.
void *model_data_take(ModelData *data, size_t count, size_t size);
// One node that holds the mesh, whose reference it takes over even on failure.
ModelData *model_data_from_mesh(Mesh *mesh);

size_t model_data_size_in_bytes(const ModelData *data);

// About its own axes.
void placement_turn(Placement *placement, float turn[4]);
void placement_to_matrix(const Placement *placement, Affine matrix);
// The nearest there is: any shear is lost.
Placement placement_from_matrix(const Affine matrix);

// Makes a level of meshes and models. Named nodes become entities, with their extras as keys, and
// what each part has is joined into one mesh in the level's own axes.
#pragma once

#include "scene/level/level.h"
#include "scene/model/model.h"

typedef struct {
    ModelPart part; // its `mesh` is set only when the level is finished
    Mesh *mesh;     // retained
    Model *model;   // retained, for its pose, or NULL
    uint32_t entity;
} PlacedMesh;

// Start from a zeroed one with a level that has its first entity.
typedef struct {
    Level *level;
    Affine to_level; // from the axes of what is placed
    bool y_is_up;
    ARRAY(PlacedMesh) placed;
} ModelLevel;

void model_level_set_axes(ModelLevel *made, bool y_is_up, double scale);
// Gives the level's last entity an "origin" and an "angle", unless it has them.
bool model_level_place_entity(ModelLevel *made, const Affine matrix);
// Gives it the members of a JSON object as keys. The text may be NULL.
bool model_level_add_extras(ModelLevel *made, const char *text);
// What has the entity 0 belongs to the world. Each is false when out of memory.
bool model_level_add_mesh(ModelLevel *made, Mesh *mesh, const Affine matrix, uint32_t entity);
bool model_level_add_model(ModelLevel *made, Model *model, const Affine matrix, uint32_t entity);
// Makes the parts.
bool model_level_finish(ModelLevel *made, Error *error);
void model_level_free(ModelLevel *made);

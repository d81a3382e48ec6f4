// The parts of a model that show, as they are posed, taken together.
#pragma once

#include "base/error.h"
#include "scene/model/model.h"

size_t model_triangle_count(Model *model);
// All 0 if nothing shows. False when out of memory.
// With `only_used`, a vertex that no face has is left out, unless its mesh is a cloud.
bool model_bounds(Model *model, bool only_used, double low[3], double high[3]);
// The distance to the farthest vertex that is used.
bool model_radius(Model *model, const double center[3], double *radius);

// Vertices and faces are numbered on from part to part.
typedef struct {
    size_t vertices, faces;
} ModelCounts;

ModelCounts model_count(Model *model);
// As mesh_pick, where `placed` moves the model. With no hit, the face is MESH_NO_INDEX. False when
// out of memory.
bool model_pick(Model *model, const Affine placed, const double origin[3],
                const double direction[3], bool cull, MeshHit *hit);

typedef struct {
    size_t vertex;
    double position[3];
} ModelCorner;

// The corners of a face that exists, in counted memory. NULL when out of memory.
ModelCorner *model_face(Model *model, size_t face, uint32_t *size);

// One mesh of parts as glTF has them: indexed by vertex, and with no colours by face. NULL on
// failure; the error is left as it was if memory ran out.
Mesh *model_parts_join(const ModelPart *parts, size_t count, Error *error);
// One mesh with the faces of all the parts in turn, at rest. It takes over the data's reference.
// NULL on failure.
Mesh *model_data_flatten(ModelData *data, Error *error);

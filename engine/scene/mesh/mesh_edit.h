// Changes a mesh without laying it out again. A draw holds the pose and the colours that the mesh
// had then, so it can be changed and drawn again at once. Call renderer_settle on the mesh first.
#pragma once

#include "render/triangles/shape.h"
#include "scene/mesh/mesh.h"

void mesh_move_vertex(Mesh *mesh, uint32_t vertex, const float position[3]);
// Call after changing any of its colours.
void mesh_colors_changed(Mesh *mesh);

typedef struct {
    bool smooth, textured;
    bool posed;   // it is to have a pose even if it has not moved
    bool normals; // which holds its vertices' normals
} MeshNeeds;

// Brings `mesh->shape` and `mesh->colors` up to date, and gives the pose, or NULL if the shape's
// own will do. False when out of memory.
bool mesh_update(Mesh *mesh, MeshNeeds needs, Pose **pose);

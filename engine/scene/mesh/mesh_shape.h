// Lays a mesh out as a Shape.
#pragma once

#include "render/triangles/shape.h"
#include "scene/mesh/mesh.h"

// Sets `mesh->shape` and `mesh->colors`. An `indexed` shape is `smooth` too. False when out of
// memory.
bool mesh_lay_out(Mesh *mesh, bool smooth, bool indexed);

// Of a normal of any length; 0 for one of none.
uint32_t pack_normal(const float normal[3]);

// Lays a mesh out as a Model.
#pragma once

#include "render/triangles/shape.h"
#include "scene/mesh/mesh.h"

// NULL when out of memory. Corner normals are made only if `smooth`.
Model *mesh_make_model(const Mesh *mesh, bool smooth);

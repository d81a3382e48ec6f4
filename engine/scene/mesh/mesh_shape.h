// Lays a mesh out as a Shape.
#pragma once

#include "render/triangles/shape.h"
#include "scene/mesh/mesh.h"

// NULL when out of memory. Corner normals are made only if `smooth`.
Shape *mesh_make_shape(const Mesh *mesh, bool smooth);

// What drawing needs to know of a mesh's faces: their normals, and which lie on others.
#pragma once

#include "scene/mesh/mesh.h"

// Of unit length, or 0 for a face of no area. Returns twice the area.
double face_normal(const Mesh *mesh, uint32_t face, float normal[3]);

// The mean of its corners.
void face_middle(const Mesh *mesh, uint32_t face, float middle[3]);

// One for each vertex, of any length, in counted memory. NULL when out of memory.
float (*mesh_vertex_normals(const Mesh *mesh))[3];

// A face lies on a base if it follows it, or others that do, in its plane and with its middle
// inside it. Sets `bases[face]` to that, or to the face itself. Returns whether any lies on
// another.
bool mesh_find_bases(const Mesh *mesh, uint32_t *bases);

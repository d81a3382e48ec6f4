// What drawing needs to know of a mesh's faces: their normals, and which lie on others.
#pragma once

#include "scene/mesh/mesh.h"

// Of unit length, or 0 for a face of no area. Returns twice the area.
double face_normal(const Mesh *mesh, uint32_t face, float normal[3]);

// The mean of its corners.
void face_middle(const Mesh *mesh, uint32_t face, float middle[3]);

// One for each vertex, of any length, in counted memory. NULL when out of memory.
float (*mesh_vertex_normals(const Mesh *mesh))[3];

// The faces that have each vertex as a corner.
typedef struct {
    uint32_t *starts, *faces; // vertex v's are faces[starts[v]] up to faces[starts[v + 1]]
    bool is_sparse;           // no vertex has many faces, and no face many corners
} VertexFaces;

// False when out of memory.
bool vertex_faces_make(VertexFaces *around, const Mesh *mesh);
void vertex_faces_free(VertexFaces *around);
// One of mesh_vertex_normals, but for its length.
void vertex_normal(const Mesh *mesh, const VertexFaces *around, uint32_t vertex, float normal[3]);

// Whether it turns the same way at every corner, and goes round once.
bool face_is_convex(const Mesh *mesh, uint32_t face);

// A face lies on a base if it follows it, or others that do, in its plane and with its middle
// inside it. Sets `bases[face]` to that, or to the face itself. Returns whether any lies on
// another.
bool mesh_find_bases(const Mesh *mesh, uint32_t *bases);

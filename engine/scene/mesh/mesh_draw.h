// Turns a mesh into a draw command.
#pragma once

#include "render/core/renderer.h"
#include "render/triangles/mesh_style.h"
#include "scene/mesh/mesh.h"

// `transform` is the top three rows of the model matrix. It applies to the file's coordinates
// less `pivot`. `face_colors`, if given, has one colour a face that replaces the mesh's own, and is
// copied. A mesh without faces is drawn as points. False when out of memory.
bool mesh_draw(Renderer *renderer, Mesh *mesh, const double transform[3][4], const double pivot[3],
               const MeshStyle *style, const Color *face_colors);
// Where a deform puts each vertex; some may be NaN. False when out of memory.
bool mesh_deform_positions(Mesh *mesh, struct Deform *deform, float (*positions)[3]);

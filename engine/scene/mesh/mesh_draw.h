// Turns a mesh into a draw command.
#pragma once

#include "render/core/renderer.h"
#include "render/triangles/mesh_style.h"
#include "scene/mesh/rig.h"

// `transform` is the top three rows of the model matrix. It applies to the file's coordinates
// less `pivot`. `face_colors`, if given, has one colour a face that replaces the mesh's own. They
// are copied, as is `rig`'s pose, which may be NULL too; a mesh always has the same rig. A mesh
// without faces is drawn as points. False when out of memory.
bool mesh_draw(Renderer *renderer, Mesh *mesh, const RigPose *rig, const double transform[3][4],
               const double pivot[3], const MeshStyle *style, const Color *face_colors);
// Does now the work that a first draw in this style would. `rig` is what will move the mesh, or
// NULL. False when out of memory.
bool mesh_prepare(Mesh *mesh, const Rig *rig, const MeshStyle *style);
// Where a rig and a deform, of which there is one at least, put each vertex. One that is not drawn
// is NaN. `normals` may be NULL. False when out of memory.
bool mesh_pose_vertices(Mesh *mesh, const RigPose *rig, struct Deform *deform,
                        float (*positions)[3], float (*normals)[3]);

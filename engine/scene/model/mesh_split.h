// Unsharing a mesh's vertices, for joining it to others and for giving it a lightmap.
#pragma once

#include "scene/mesh/mesh.h"

// A copy in which corner n has vertex n, and so with nothing that belongs to corners or faces but
// their materials. It has normals, and no `lightmap_uvs`. NULL when out of memory.
Mesh *mesh_split_corners(const Mesh *mesh);

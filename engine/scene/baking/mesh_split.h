// A lightmap's coordinates are by vertex, so faces that have charts of their own cannot share any.
#pragma once

#include "scene/mesh/mesh.h"

// A copy in which corner n has vertex n, with no `lightmap_uvs`. NULL when out of memory.
Mesh *mesh_split_corners(const Mesh *mesh);

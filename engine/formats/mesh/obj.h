// The Wavefront OBJ format: polygons, lines and points.
#pragma once

#include "formats/mesh/mesh_format.h"

extern const MeshReader obj_reader;

// The STL format, as text or binary: triangles, each with its own three points.
#pragma once

#include "formats/mesh/mesh_format.h"

// A binary file is a title and a count, then for each triangle a normal, three points and 16 bits.
enum { STL_TITLE = 80, STL_HEADER = 84, STL_TRIANGLE = 50, STL_POINTS_AT = 12, STL_COLOR_AT = 48 };
enum { STL_COLOR_FLAG = 0x8000 };

extern const MeshReader stl_reader;
MeshWriter stl_write;

// glTF 2.0, as JSON or as GLB.
#pragma once

#include "formats/mesh/mesh_format.h"

extern const MeshReader gltf_reader;

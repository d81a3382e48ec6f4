// glTF 2.0, as JSON or as GLB.
#pragma once

#include "formats/mesh/mesh_format.h"

#include <math.h>

extern const MeshReader gltf_reader;
MeshWriter glb_write;

// A sampler's numbers, which are OpenGL's.
enum {
    GLTF_NEAREST = 9728,
    GLTF_LINEAR,
    GLTF_NEAREST_MIPMAP_NEAREST = 9984,
    GLTF_NEAREST_MIPMAP_LINEAR = 9986,
    GLTF_REPEAT = 10497,
    GLTF_CLAMP_TO_EDGE = 33071,
    GLTF_MIRRORED_REPEAT = 33648
};

// From sRGB. A glTF's colours are linear light, but for those of its textures.
static inline double gltf_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

// An image as a texture: itself and ever smaller copies, in straight alpha.
#pragma once

#include "render/core/image.h"

enum {
    MIPMAP_MAX_LEVELS = 16,
    // A patch or a pair of vectors may be read from any texel, so spare ones follow the last.
    PATCH_HEIGHT = 8,
    MIPMAP_SLACK = 32
};

typedef enum { TEXTURE_OPAQUE, TEXTURE_MASKED, TEXTURE_TRANSLUCENT } TextureOpacity;

// Level n is max(1, width >> n) by max(1, height >> n). In a masked texture, at every level, each
// texel is opaque or 0.
typedef struct Mipmaps {
    TextureOpacity opacity;
    int width, height, last_level;
    uint32_t starts[MIPMAP_MAX_LEVELS]; // of each level, in `texels`
    Color texels[];
} Mipmaps;

// Makes `image->mipmaps` if need be. NULL when out of memory. Main thread only.
const Mipmaps *image_mipmaps(Image *image);

// An image as a texture: itself and ever smaller copies, in straight alpha. It never changes: an
// image that does makes a new one.
#pragma once

#include "render/core/image.h"

enum {
    MIPMAP_MAX_LEVELS = 16,
    // A patch or a pair of vectors may be read from any texel, so spare ones follow the last.
    PATCH_HEIGHT = 8,
    MIPMAP_SLACK = 32
};

typedef enum { TEXTURE_OPAQUE, TEXTURE_CUTOUT, TEXTURE_TRANSLUCENT } TextureOpacity;

// Level n is max(1, width >> n) by max(1, height >> n). In a cut-out, at every level, each
// texel is opaque or clear.
typedef struct Mipmaps {
    Shared shared;
    Sampler sampler;
    TextureOpacity opacity;
    int width, height, last_level;
    uint32_t starts[2 * MIPMAP_MAX_LEVELS]; // of each level, in `texels`; readable as two vectors
    Color texels[];
} Mipmaps;

// Makes `image->mipmaps` if need be. NULL when out of memory. One thread to an image.
const Mipmaps *image_mipmaps(Image *image);
// The same for many, on the workers. Some may be NULL, or repeat. Those that there is no memory for
// are left without.
void images_make_mipmaps(Image *const *images, size_t count);

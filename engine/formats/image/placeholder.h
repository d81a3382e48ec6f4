// What a level shows in place of a texture that it lacks: a glaring chequerboard.
#pragma once

#include "render/core/image.h"

static inline Image *image_placeholder(Error *error) {
    enum { SIDE = 64, SQUARE = 16 };
    Image *image = image_create_uninitialised(SIDE, SIDE, error);
    for (int i = 0; image && i < SIDE * SIDE; i++)
        image->pixels[i] = ((i % SIDE) ^ (i / SIDE)) & SQUARE ? 0xFFFF00FF : 0xFF202020;
    return image;
}

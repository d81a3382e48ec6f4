// What is done to the alpha of a picture that comes from a file.
#pragma once

#include "render/core/image.h"

#include <stddef.h>

// Makes the colours opaque if none has an alpha above `faint`. `colors` may be NULL.
static inline void reveal_colors(Color *colors, size_t count, uint32_t faint) {
    for (size_t i = 0; colors && i < count; i++)
        if (colors[i] >> 24 > faint) return;
    for (size_t i = 0; colors && i < count; i++)
        colors[i] |= COLOR_BLACK;
}

// Makes an image whose pixels are Colors an ordinary one.
void image_premultiply(Image *image);
// The same, by ignoring its alpha.
void image_make_opaque(Image *image);
bool image_is_opaque(const Image *image);

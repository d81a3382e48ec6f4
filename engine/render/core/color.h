// Colours are 0xAARRGGBB. A Color has straight alpha, as files and scripts give it; a Pixel is
// premultiplied, as images and frames hold it.
#pragma once

#include "base/numbers.h"

#include <stdint.h>

typedef uint32_t Color;
typedef uint32_t Pixel;

typedef enum { BLEND_ALPHA, BLEND_ADD, BLEND_MULTIPLY, BLEND_REPLACE } Blend;

#define COLOR_WHITE 0xFFFFFFFFU
#define COLOR_BLACK 0xFF000000U

static inline uint32_t color_byte(double channel) {
    return (uint32_t)(CLAMP(channel, 0, 1) * 255 + 0.5);
}

// Channels are 0..1, and clamped.
static inline Color color_pack(double red, double green, double blue, double alpha) {
    return color_byte(alpha) << 24 | color_byte(red) << 16 | color_byte(green) << 8 |
           color_byte(blue);
}

static inline Pixel color_premultiply(Color color) {
    uint32_t alpha = color >> 24;
    Pixel pixel = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8)
        pixel |= ((color >> shift & 255) * alpha + 127) / 255 << shift;
    return pixel;
}

static inline Color color_unpremultiply(Pixel pixel) {
    uint32_t alpha = pixel >> 24;
    if (alpha == 255 || alpha == 0) return alpha ? pixel : 0;
    Color color = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8)
        color |= MIN(((pixel >> shift & 255) * 255 + alpha / 2) / alpha, 255) << shift;
    return color;
}

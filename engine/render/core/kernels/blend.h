// Laying pixels into a tile in each blend mode. Every mode keeps pixels premultiplied, with no
// channel above alpha, which blend_over relies on.
#pragma once

#include "render/core/color.h"
#include "render/core/kernels/pixels.h"

// Calls an inline function with the mode as a constant last argument, so that each mode gets a
// loop of its own.
#define WITH_BLEND(blend, function, ...)                                                           \
    do {                                                                                           \
        switch (blend) {                                                                           \
        case BLEND_ALPHA: function(__VA_ARGS__, BLEND_ALPHA); break;                               \
        case BLEND_ADD: function(__VA_ARGS__, BLEND_ADD); break;                                   \
        case BLEND_MULTIPLY: function(__VA_ARGS__, BLEND_MULTIPLY); break;                         \
        case BLEND_REPLACE: function(__VA_ARGS__, BLEND_REPLACE); break;                           \
        }                                                                                          \
    } while (0)

INLINE vuint add_pixels(vuint a, vuint b) {
    typedef uint8_t vbyte VECTOR;
    vbyte sum = (vbyte)a + (vbyte)b;
    return (vuint)sum | (vuint)(sum < (vbyte)a);
}

INLINE vuint blend_pixels(vuint source, vuint backdrop, Blend blend) {
    if (blend == BLEND_ALPHA) return blend_over(source, backdrop);
    if (blend == BLEND_ADD) return add_pixels(source, backdrop);
    if (blend == BLEND_REPLACE) return source;
    vuint clear = clearness(source);
    clear |= clear << 8;
    return multiply_pixels(source + (clear | clear << 16), backdrop);
}

INLINE void lay_pixels(Pixel *to, vuint source, Blend blend) {
    store_uint(to, blend_pixels(source, load_uint(to), blend));
}

// Only the first `count` lanes.
INLINE void lay_first_pixels(Pixel *to, vuint source, int count, Blend blend) {
    store_uint_where(to, where_negative(lane_numbers() - count),
                     blend_pixels(source, load_uint(to), blend));
}

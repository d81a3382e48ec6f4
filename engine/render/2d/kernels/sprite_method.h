// How a sprite's pixels are laid down: the cheapest way that its opacity, tint and blend mode
// allow.
#pragma once

#include "render/2d/sprite.h"
#include "render/core/kernels/blend.h"

// Constants in each copy of a loop. Only an untinted BLEND_ALPHA is other than OPACITY_MIXED.
typedef struct {
    Opacity opacity;
    bool tinted;
    Blend blend;
} Method;

// Calls an inline function whose last three arguments are a Method's members, as constants.
#define WITH_METHOD(opacity, paint, function, ...)                                                 \
    do {                                                                                           \
        if (!paint_is_plain(paint))                                                                \
            WITH_BLEND((paint).blend, function, __VA_ARGS__, OPACITY_MIXED, true);                 \
        else if ((opacity) == OPACITY_KEYED)                                                       \
            function(__VA_ARGS__, OPACITY_KEYED, false, BLEND_ALPHA);                              \
        else if ((opacity) == OPACITY_SOLID)                                                       \
            function(__VA_ARGS__, OPACITY_SOLID, false, BLEND_ALPHA);                              \
        else                                                                                       \
            function(__VA_ARGS__, OPACITY_MIXED, false, BLEND_ALPHA);                              \
    } while (0)

INLINE Opacity opacity_of(const Image *image) {
    return image->runs ? image->runs->opacity : OPACITY_MIXED;
}

INLINE void put(Pixel *to, vuint source, vint inside, vuint tint, Method method) {
    if (method.tinted) source = multiply_pixels(source, tint);
    if (method.opacity == OPACITY_SOLID || method.blend == BLEND_REPLACE)
        store_uint_where(to, where_negative(inside), source);
    else if (method.opacity == OPACITY_KEYED)
        store_uint_where(to, where_negative(inside & (vint)source), source);
    else
        lay_pixels(to, source & (vuint)inside, method.blend);
}

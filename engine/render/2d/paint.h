// What 2D drawing shares: how a colour is laid down, and where a point lands.
#pragma once

#include "render/core/color.h"

#include <math.h>

typedef struct {
    Pixel color; // a shape's colour, or an image's tint
    Blend blend;
} Paint;

// It lays an image down as it is.
static inline bool paint_is_plain(Paint paint) {
    return paint.color == COLOR_WHITE && paint.blend == BLEND_ALPHA;
}

static inline Pixel tint_pixel(Pixel pixel, Color tint) {
    Pixel factors = color_premultiply(tint), product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= ((pixel >> shift & 255) * (factors >> shift & 255) + 127) / 255 << shift;
    return product;
}

typedef struct {
    double x, y;
} Point;

// (x, y) goes to origin + x * across + y * down.
typedef struct {
    Point across, down, origin;
} Transform;

#define TRANSFORM_IDENTITY ((Transform){{1, 0}, {0, 1}, {0, 0}})

static inline Point transform_direction(const Transform *transform, Point point) {
    return (Point){point.x * transform->across.x + point.y * transform->down.x,
                   point.x * transform->across.y + point.y * transform->down.y};
}

static inline Point transform_point(const Transform *transform, Point point) {
    Point turned = transform_direction(transform, point);
    return (Point){turned.x + transform->origin.x, turned.y + transform->origin.y};
}

// `inner` applies first.
static inline Transform transform_compose(const Transform *outer, const Transform *inner) {
    return (Transform){transform_direction(outer, inner->across),
                       transform_direction(outer, inner->down),
                       transform_point(outer, inner->origin)};
}

static inline double transform_determinant(const Transform *transform) {
    return transform->across.x * transform->down.y - transform->across.y * transform->down.x;
}

// Not finite for a transform that flattens the plane.
static inline Transform transform_inverse(const Transform *transform) {
    double scale = 1 / transform_determinant(transform);
    Transform inverse = {{transform->down.y * scale, -transform->across.y * scale},
                         {-transform->down.x * scale, transform->across.x * scale},
                         {0, 0}};
    Point moved = transform_direction(&inverse, transform->origin);
    inverse.origin = (Point){-moved.x, -moved.y};
    return inverse;
}

// It neither turns nor shears.
static inline bool transform_is_aligned(const Transform *transform) {
    return transform->across.y == 0 && transform->down.x == 0;
}

static inline bool transform_only_moves(const Transform *transform) {
    return transform->across.x == 1 && transform->down.y == 1 && transform_is_aligned(transform);
}

// A rectangle of pixels. Its right and bottom edges are outside it.
#pragma once

#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int left, top, right, bottom;
} Rect;

static inline Rect rect_intersect(Rect a, Rect b) {
    return (Rect){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                  MIN(a.bottom, b.bottom)};
}

static inline int rect_width(Rect rect) {
    return rect.right - rect.left;
}

static inline int rect_height(Rect rect) {
    return rect.bottom - rect.top;
}

static inline size_t rect_area(Rect rect) {
    return (size_t)rect_width(rect) * rect_height(rect);
}

static inline bool rect_is_empty(Rect rect) {
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

// Neither may be empty.
static inline Rect rect_union(Rect a, Rect b) {
    return (Rect){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                  MAX(a.bottom, b.bottom)};
}

static inline bool rect_equals(Rect a, Rect b) {
    return a.left == b.left && a.top == b.top && a.right == b.right && a.bottom == b.bottom;
}

// The first pixel whose centre is at or past `coordinate`, which may be any number at all.
static inline int pixel_edge(double coordinate) {
    enum { BIAS = 1 << 20 }; // makes the cast round one way: ceil() is slow without SSE4
    return BIAS - (int)(BIAS + 0.5 - CLAMP(coordinate, -1e6, 1e6));
}

// A polygon's corners in its own plane, where it runs counter-clockwise.
#pragma once

#include <stdbool.h>

typedef struct {
    float x, y;
} Point;

// Above 0 where a, b, c turn left.
static inline double turn(Point a, Point b, Point c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

// Whether b is a repeated corner, or the tip of a spike with no width.
static inline bool doubles_back(Point a, Point b, Point c) {
    double onward =
        ((double)b.x - a.x) * ((double)c.x - b.x) + ((double)b.y - a.y) * ((double)c.y - b.y);
    return turn(a, b, c) == 0 && onward <= 0;
}

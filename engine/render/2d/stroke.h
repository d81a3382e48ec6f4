// Wide lines, made of one polygon so that a translucent line is even where it meets itself.
#pragma once

#include "render/2d/polygon.h"

typedef enum { JOIN_MITER, JOIN_BEVEL, JOIN_NONE } Join;

typedef struct {
    const Point *points;
    size_t count;
    bool closed;
    double width; // before the transform
    Join join;
} Stroke;

// Lines and points are moved right and down by this much of a pixel, so that a thin one at whole
// coordinates, which lies between two rows, falls on the row that has its number.
#define STROKE_NUDGE (1.0 / 1024)

// False when out of memory.
bool stroke_draw(Renderer *renderer, const Transform *transform, const Stroke *stroke, Paint paint);

// 2D polygons in one colour. A pixel belongs to a polygon when its centre does, so polygons that
// share an edge leave no gap and draw no pixel twice. Functions are false when out of memory.
#pragma once

#include "base/isa.h"
#include "render/2d/paint.h"
#include "render/core/renderer.h"

// One side of an outline. It crosses the centre lines of the rows from `top` up to `bottom`.
typedef struct {
    int top, bottom;
    Point start;  // its upper end
    double slope; // x for each y
} PolygonEdge;

// A closed outline, filled by the even-odd rule.
typedef struct {
    Rect bounds;
    size_t edge_count;
} Contour;

// The union of its contours, whose edges follow one another.
typedef struct {
    Command base;
    Paint paint;
    size_t contour_count, edge_count;
    Contour *contours;
    PolygonEdge *edges;
    Rect bounds;
} Polygon;

// It fills its bounds.
typedef struct {
    Command base;
    Paint paint;
} Rectangle;

bool rectangle_fill(Renderer *renderer, Rect rect, Paint paint);

// Makes an empty polygon with room for this many contours and corners in all, or NULL.
Polygon *polygon_begin(Renderer *renderer, size_t contours, size_t corners, Paint paint);
// A contour with a corner that is not finite is left out.
void polygon_add(Polygon *polygon, const Transform *transform, const Point *corners, size_t count);
bool polygon_submit(Renderer *renderer, Polygon *polygon);

KERNEL_DECLARE(void, rectangle_draw, (const Command *command, Tile *tile, Rect area));
KERNEL_DECLARE(void, polygon_draw, (const Command *command, Tile *tile, Rect area));

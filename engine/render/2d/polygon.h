// Flat shapes in one colour. A pixel belongs to a shape when its centre does, so shapes that share
// an edge leave no gap and draw no pixel twice. Functions are false when out of memory.
#pragma once

#include "base/isa.h"
#include "render/2d/paint.h"
#include "render/core/renderer.h"

// One side of an outline. It crosses the centre lines of the rows from `top` up to `bottom`.
typedef struct {
    int top, bottom;
    Point start;  // its upper end
    double slope; // x for each y
} ShapeEdge;

// A closed outline, filled by the even-odd rule.
typedef struct {
    Rect bounds;
    size_t edge_count;
} ShapePiece;

// The union of its pieces, whose edges follow one another.
typedef struct {
    Command base;
    Paint paint;
    size_t piece_count, edge_count;
    ShapePiece *pieces;
    ShapeEdge *edges;
    Rect bounds;
} Shape;

// It fills its bounds.
typedef struct {
    Command base;
    Paint paint;
} Rectangle;

bool shape_rectangle(Renderer *renderer, Rect rect, Paint paint);

// Makes an empty shape with room for this many pieces and corners in all, or NULL.
Shape *shape_begin(Renderer *renderer, size_t pieces, size_t corners, Paint paint);
// A piece with a corner that is not finite is left out.
void shape_add(Shape *shape, const Transform *transform, const Point *corners, size_t count);
bool shape_submit(Renderer *renderer, Shape *shape);

KERNEL_DECLARE(void, rectangle_draw, (const Command *command, Tile *tile, Rect area));
KERNEL_DECLARE(void, shape_draw, (const Command *command, Tile *tile, Rect area));

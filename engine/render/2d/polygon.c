#include "render/2d/polygon.h"

static Paint cheapest(Paint paint) {
    if (paint.blend == BLEND_ALPHA && paint.color >= COLOR_BLACK) paint.blend = BLEND_REPLACE;
    return paint;
}

Shape *shape_begin(Renderer *renderer, size_t pieces, size_t corners, Paint paint) {
    Shape *shape = renderer_take(renderer, sizeof *shape + pieces * sizeof(ShapePiece) +
                                               corners * sizeof(ShapeEdge));
    if (!shape) return NULL;
    ShapeEdge *edges = (ShapeEdge *)(shape + 1);
    *shape = (Shape){.base.draw = KERNEL_FOR_CPU(shape_draw),
                     .paint = cheapest(paint),
                     .edges = edges,
                     .pieces = (ShapePiece *)(edges + corners)};
    return shape;
}

bool shape_submit(Renderer *renderer, Shape *shape) {
    return renderer_submit(renderer, &shape->base, shape->bounds);
}

bool shape_rectangle(Renderer *renderer, Rect rect, Paint paint) {
    Rectangle *command = renderer_take(renderer, sizeof *command);
    if (!command) return false;
    *command = (Rectangle){{.draw = KERNEL_FOR_CPU(rectangle_draw)}, cheapest(paint)};
    return renderer_submit(renderer, &command->base, rect);
}

// An edge is always measured from its upper end, so two shapes that share it agree on it.
static ShapeEdge make_edge(Point upper, int top, Point lower, int bottom) {
    return (ShapeEdge){top, bottom, upper, (lower.x - upper.x) / (lower.y - upper.y)};
}

void shape_add(Shape *shape, const Transform *transform, const Point *corners, size_t count) {
    ShapeEdge *edges = shape->edges + shape->edge_count;
    Point from = transform_point(transform, corners[count - 1]);
    int from_row = pixel_edge(from.y);
    double left = from.x, right = from.x;
    ShapePiece piece = {.bounds = {.top = from_row, .bottom = from_row}};
    for (size_t i = 0; i < count; i++) {
        Point to = transform_point(transform, corners[i]);
        if (!isfinite(to.x + to.y)) return;
        int row = pixel_edge(to.y);
        if (row > from_row) edges[piece.edge_count++] = make_edge(from, from_row, to, row);
        if (row < from_row) edges[piece.edge_count++] = make_edge(to, row, from, from_row);
        left = MIN(left, to.x);
        right = MAX(right, to.x);
        piece.bounds.top = MIN(piece.bounds.top, row);
        piece.bounds.bottom = MAX(piece.bounds.bottom, row);
        from = to;
        from_row = row;
    }
    piece.bounds.left = pixel_edge(left);
    piece.bounds.right = pixel_edge(right);
    if (rect_is_empty(piece.bounds)) return;
    shape->bounds = shape->piece_count ? rect_union(shape->bounds, piece.bounds) : piece.bounds;
    shape->pieces[shape->piece_count++] = piece;
    shape->edge_count += piece.edge_count;
}

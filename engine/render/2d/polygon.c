#include "render/2d/polygon.h"

static Paint cheapest(Paint paint) {
    if (paint.blend == BLEND_ALPHA && paint.color >= COLOR_BLACK) paint.blend = BLEND_REPLACE;
    return paint;
}

Polygon *polygon_begin(Renderer *renderer, size_t contours, size_t corners, Paint paint) {
    Polygon *polygon = renderer_take(renderer, sizeof *polygon + contours * sizeof(Contour) +
                                                   corners * sizeof(PolygonEdge));
    if (!polygon) return NULL;
    PolygonEdge *edges = (PolygonEdge *)(polygon + 1);
    *polygon = (Polygon){.base.draw = KERNEL_FOR_CPU(polygon_draw),
                         .paint = cheapest(paint),
                         .edges = edges,
                         .contours = (Contour *)(edges + corners)};
    return polygon;
}

bool polygon_submit(Renderer *renderer, Polygon *polygon) {
    return renderer_submit(renderer, &polygon->base, polygon->bounds);
}

bool rectangle_fill(Renderer *renderer, Rect rect, Paint paint) {
    Rectangle *command = renderer_take(renderer, sizeof *command);
    if (!command) return false;
    *command = (Rectangle){{.draw = KERNEL_FOR_CPU(rectangle_draw)}, cheapest(paint)};
    return renderer_submit(renderer, &command->base, rect);
}

// An edge is always measured from its upper end, so two polygons that share it agree on it.
static PolygonEdge make_edge(Point upper, int top, Point lower, int bottom) {
    return (PolygonEdge){top, bottom, upper, (lower.x - upper.x) / (lower.y - upper.y)};
}

void polygon_add(Polygon *polygon, const Transform *transform, const Point *corners, size_t count) {
    PolygonEdge *edges = polygon->edges + polygon->edge_count;
    Point from = transform_point(transform, corners[count - 1]);
    int from_row = pixel_edge(from.y);
    double left = from.x, right = from.x;
    Contour contour = {.bounds = {.top = from_row, .bottom = from_row}};
    for (size_t i = 0; i < count; i++) {
        Point to = transform_point(transform, corners[i]);
        if (!isfinite(to.x + to.y)) return;
        int row = pixel_edge(to.y);
        if (row > from_row) edges[contour.edge_count++] = make_edge(from, from_row, to, row);
        if (row < from_row) edges[contour.edge_count++] = make_edge(to, row, from, from_row);
        left = MIN(left, to.x);
        right = MAX(right, to.x);
        contour.bounds.top = MIN(contour.bounds.top, row);
        contour.bounds.bottom = MAX(contour.bounds.bottom, row);
        from = to;
        from_row = row;
    }
    contour.bounds.left = pixel_edge(left);
    contour.bounds.right = pixel_edge(right);
    if (rect_is_empty(contour.bounds)) return;
    polygon->bounds =
        polygon->contour_count ? rect_union(polygon->bounds, contour.bounds) : contour.bounds;
    polygon->contours[polygon->contour_count++] = contour;
    polygon->edge_count += contour.edge_count;
}

// A line is a rectangle for each segment and a wedge on the outside of each bend.
#include "render/2d/stroke.h"

// A bend whose cosine is below this would make a long spike, and is bevelled.
static const double SHARPEST_MITER = -0.9;

static Point advance(Point point, Point direction, double distance) {
    return (Point){point.x + direction.x * distance, point.y + direction.y * distance};
}

// `before` and `after` are the unit normals of the two segments.
static void add_join(Polygon *polygon, const Transform *transform, const Stroke *stroke, Point at,
                     Point before, Point after) {
    double sine = before.x * after.y - before.y * after.x;
    double cosine = before.x * after.x + before.y * after.y;
    if (stroke->join == JOIN_NONE || sine == 0) return;
    double reach = sine > 0 ? -stroke->width / 2 : stroke->width / 2;
    Point tip = advance(at, advance(before, after, 1), reach / (1 + cosine));
    Point wedge[] = {advance(at, after, reach), at, advance(at, before, reach), tip};
    bool pointed = stroke->join == JOIN_MITER && cosine > SHARPEST_MITER;
    polygon_add(polygon, transform, wedge, pointed ? 4 : 3);
}

// The ends have corners at their middles too: wedges then share whole edges, and leave no cracks.
static void add_segment(Polygon *polygon, const Transform *transform, Point from, Point to,
                        Point normal, double reach) {
    Point corners[] = {advance(from, normal, reach), from, advance(from, normal, -reach),
                       advance(to, normal, -reach),  to,   advance(to, normal, reach)};
    polygon_add(polygon, transform, corners, COUNT_OF(corners));
}

bool stroke_draw(Renderer *renderer, const Transform *transform, const Stroke *stroke,
                 Paint paint) {
    enum { PIECES_PER_POINT = 2, CORNERS_PER_POINT = 10 };
    size_t count = stroke->count, segments = stroke->closed ? count : count - 1;
    Polygon *polygon =
        polygon_begin(renderer, PIECES_PER_POINT * segments, CORNERS_PER_POINT * segments, paint);
    if (!polygon) return false;
    Transform nudged = *transform;
    nudged.origin = advance(nudged.origin, (Point){1, 1}, STROKE_NUDGE);
    Point first_normal = {0, 0}, last_normal = {0, 0};
    bool started = false;
    for (size_t i = 0; i < segments; i++) {
        Point from = stroke->points[i], to = stroke->points[i + 1 < count ? i + 1 : 0];
        Point step = advance(to, from, -1);
        double length = sqrt(step.x * step.x + step.y * step.y);
        if (!(length > 0)) continue;
        Point normal = {-step.y / length, step.x / length};
        add_segment(polygon, &nudged, from, to, normal, stroke->width / 2);
        if (started) add_join(polygon, &nudged, stroke, from, last_normal, normal);
        if (!started) first_normal = normal;
        last_normal = normal;
        started = true;
    }
    if (stroke->closed)
        add_join(polygon, &nudged, stroke, stroke->points[0], last_normal, first_normal);
    return polygon_submit(renderer, polygon);
}

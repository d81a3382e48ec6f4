#include "scene/collision/slide.h"

static const double GLANCING = 1e-12; // a cosine this small is movement along a wall

static double dot(const double a[2], const double b[2]) {
    return a[0] * b[0] + a[1] * b[1];
}

// These give how far the circle goes before it touches, or infinity.
static double reach_corner(const Circle *circle, double x, double y, double normal[2]) {
    const double *way = circle->direction;
    double from[] = {circle->x - x, circle->y - y}, radius = circle->radius;
    double ahead = -dot(from, way), aside = from[0] * way[1] - from[1] * way[0];
    if (ahead <= 2 * GLANCING * fabs(aside) || fabs(aside) >= radius * (1 - GRAZING))
        return INFINITY;
    double behind = MIN(sqrt(radius * radius - aside * aside), ahead);
    double apart = sqrt(behind * behind + aside * aside);
    if (apart == 0) return INFINITY;
    normal[0] = (aside * way[1] - behind * way[0]) / apart;
    normal[1] = (-aside * way[0] - behind * way[1]) / apart;
    return ahead - behind;
}

// `normal` points from the segment's line to the circle, which is `apart` from it and closes on it.
static double reach_face(const Circle *circle, const Segment *segment, const double normal[2],
                         double apart) {
    const double *way = circle->direction;
    double closing = -dot(normal, way), length = segment_length(segment);
    double course[] = {(segment->x2 - segment->x1) / length, (segment->y2 - segment->y1) / length};
    double along = segment_fraction(segment, circle->x, circle->y) * length;
    double distance = MAX(apart - circle->radius, 0) / closing, rate = dot(course, way);
    along += distance * rate;
    if (along >= 0 && along <= length) return distance;
    // A circle that grazes an end meets the face as it comes alongside.
    double later = ((along < 0 ? 0 : length) - along) / rate;
    return later >= 0 && (distance + later) * closing < apart ? distance + later : INFINITY;
}

double circle_reach_segment(const Circle *circle, const Segment *segment, double normal[2]) {
    double x = circle->x, y = circle->y, distance = INFINITY;
    segment_normal(segment, normal);
    double apart = dot(normal, (double[]){x - segment->x1, y - segment->y1});
    if (apart < 0) {
        normal[0] = -normal[0];
        normal[1] = -normal[1];
    }
    double along = segment_fraction(segment, x, y);
    if (-dot(normal, circle->direction) > GLANCING)
        distance = reach_face(circle, segment, normal, fabs(apart));
    else if (fabs(apart) > circle->radius || (along >= 0 && along <= 1))
        return INFINITY; // it is as near to the wall as it will get
    const double ends[][2] = {{segment->x1, segment->y1}, {segment->x2, segment->y2}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        double corner_normal[2] = {0};
        double corner = reach_corner(circle, ends[i][0], ends[i][1], corner_normal);
        if (corner >= distance) continue;
        distance = corner;
        normal[0] = corner_normal[0];
        normal[1] = corner_normal[1];
    }
    return distance;
}

double slide(const TouchedWalls *contacts, const double wish[2], double direction[2]) {
    double best = 0;
    for (int i = 0; i < contacts->count; i++) {
        double tangent[] = {-contacts->normals[i][1], contacts->normals[i][0]};
        double share = dot(tangent, wish), sign = share < 0 ? -1 : 1;
        bool is_free = fabs(share) > MAX(best, GLANCING);
        for (int j = 0; j < contacts->count; j++)
            is_free = is_free && sign * dot(tangent, contacts->normals[j]) >= -GLANCING;
        if (!is_free) continue;
        best = fabs(share);
        direction[0] = sign * tangent[0];
        direction[1] = sign * tangent[1];
    }
    return best;
}

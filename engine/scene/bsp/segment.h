// Directed line segments in the plane. The front is on the left of start to end, with y up.
#pragma once

#include "base/numbers.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x1, y1, x2, y2;
} Segment;

// Above 0 in front of the line, below 0 behind it.
static inline double segment_side(const Segment *line, double x, double y) {
    return (line->x2 - line->x1) * (y - line->y1) - (line->y2 - line->y1) * (x - line->x1);
}

// True of just one of a line's two directions. Arithmetic done in that one rounds alike for both.
static inline bool segment_is_ascending(const Segment *line) {
    return line->x1 < line->x2 || (line->x1 == line->x2 && line->y1 < line->y2);
}

static inline Segment segment_reversed(const Segment *line) {
    return (Segment){line->x2, line->y2, line->x1, line->y1};
}

static inline double segment_length(const Segment *line) {
    double dx = line->x2 - line->x1, dy = line->y2 - line->y1;
    return sqrt(dx * dx + dy * dy);
}

// Up to 1.42 times too long, but quicker.
static inline double segment_rough_length(const Segment *line) {
    return fabs(line->x2 - line->x1) + fabs(line->y2 - line->y1);
}

// Of length 1, towards the front. The segment must have a length.
static inline void segment_normal(const Segment *line, double normal[2]) {
    double length = segment_length(line);
    normal[0] = (line->y1 - line->y2) / length;
    normal[1] = (line->x2 - line->x1) / length;
}

// Where a point lies along the line: 0 at the start and 1 at the end.
static inline double segment_fraction(const Segment *line, double x, double y) {
    double dx = line->x2 - line->x1, dy = line->y2 - line->y1;
    return ((x - line->x1) * dx + (y - line->y1) * dy) / (dx * dx + dy * dy);
}

static inline double segment_distance(const Segment *line, double x, double y) {
    double along = segment_fraction(line, x, y);
    along = CLAMP(along, 0, 1);
    return segment_length(&(Segment){x, y, line->x1 + along * (line->x2 - line->x1),
                                     line->y1 + along * (line->y2 - line->y1)});
}

// Boxes are min x, min y, max x, max y.
static inline void segment_box(const Segment *line, double margin, double box[4]) {
    box[0] = MIN(line->x1, line->x2) - margin;
    box[1] = MIN(line->y1, line->y2) - margin;
    box[2] = MAX(line->x1, line->x2) + margin;
    box[3] = MAX(line->y1, line->y2) + margin;
}

static inline bool segment_may_touch(const Segment *line, const double box[4]) {
    double own[4];
    segment_box(line, 0, own);
    return own[0] <= box[2] && own[1] <= box[3] && own[2] >= box[0] && own[3] >= box[1];
}

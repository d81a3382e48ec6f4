// Turns the outlines of sectors into the lines between them. Outlines may run either way round,
// share edges wholly or in part, nest and overlap: a point belongs to the smallest sector whose
// edges enclose it an odd number of times.
#pragma once

#include "scene/world/world.h"

typedef struct {
    Segment segment;
    int32_t sector;
} Edge;

// A stretch with different sectors on its two sides. Each pair is the front, then the back.
typedef struct {
    Segment segment;
    int32_t sectors[2]; // only the back may be NO_SECTOR
    int32_t edges[2];   // that sector's own edge here, or -1; at least one has one
} Border;

typedef struct {
    ARRAY(Edge) edges;   // closed rings, one after another
    ARRAY(double) areas; // one for each sector
    ARRAY(Border) borders;
} Outlines;

// Fills `borders`, in the order of the edges. Corners are rounded to millionths, so that those
// which a script computed in two ways still meet.
bool outlines_find_borders(Outlines *outlines, Error *error);
void outlines_free(Outlines *outlines);

// What a view takes in of the ground plan, for skipping what stands elsewhere at any height.
#pragma once

#include "render/polygons/polygons.h"

enum { BEARINGS = 128 };

// The points (x, y) that every side keeps: side[0] * x + side[1] * y + side[2] >= 0.
typedef struct {
    double sides[6][3];
    int count;
} Footprint;

// Of a box of pixels. Knowing the heights that matter narrows it; they may be infinite.
Footprint footprint_of(const View *view, Rect box, double low, double high);

// Whether a box (min x, min y, max x, max y) may reach it.
static inline bool footprint_touches(const Footprint *footprint, double left, double bottom,
                                     double right, double top) {
    for (int i = 0; i < footprint->count; i++) {
        const double *side = footprint->sides[i];
        if (side[0] * (side[0] > 0 ? right : left) + side[1] * (side[1] > 0 ? top : bottom) +
                side[2] <
            0)
            return false;
    }
    return true;
}

// How far from the eye anything shows, in each direction round it.
typedef struct {
    double eye[2];
    bool endless;
    float distances[BEARINGS];
} Reaches;

// For a prepared command.
void reaches_find(const PolygonsCommand *command, Reaches *reaches);
// False if nothing within `radius` of (x, y), at any height, can show.
bool reaches_include(const Reaches *reaches, double x, double y, double radius);

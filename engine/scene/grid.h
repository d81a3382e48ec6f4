// A world of square cells, some of which are blocks or doors.
#pragma once

#include "scene/world.h"

typedef struct {
    double distance; // in lengths of the ray's direction
    int64_t face;    // equal for two hits exactly when `grid_face_wall` gives the same wall
} GridHit;

// The first face that the ray meets from the front, up to `reach`. The ray may start outside the
// grid or inside a block. Thread-safe, and fast enough to call for each column of a frame.
bool grid_cast(const Grid *grid, double x, double y, double dx, double dy, double reach,
               GridHit *hit);
// A block's side, or the closed part of a door, as a solid wall of sector 0.
Wall grid_face_wall(const Grid *grid, int64_t face);

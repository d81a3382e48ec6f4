// Finds a way for a body to walk, in any kind of world. The tree must be up to date.
#pragma once

#include "scene/path/lattice.h"

typedef struct {
    Walker walker;
    double from[3], to[3]; // of the feet; each is taken to its floor
    double reach;          // it is enough to get this near, with the goal in sight
    size_t most_points;    // 2 or more: the rest of the path is left off
} PathQuery;

typedef struct {
    const PathPoint *points; // from the start on. They last until the world is next used
    size_t count;            // 0 if there is no way
} Path;

bool world_find_path(World *world, const PathQuery *query, Path *path, Error *error);

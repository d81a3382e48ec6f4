// Moves a body through any kind of world, swept and sliding. The tree must be up to date.
#pragma once

#include "scene/world/world.h"

typedef struct {
    double x, y, z; // z is its feet
    double radius, height, step;
    bool keeps_to_floor; // it goes down steps as well as up, and `z` need not be given
    bool stops_at_walls; // it does not slide along them, and is told nothing of them

    int64_t wall;     // the first that it hit, or NO_WALL; in a level, a part
    double normal[2]; // from there to its centre
} Mover;

// Adds to `crossings`, unless that is NULL, the walls whose front the centre went through, in
// order. False when out of memory.
bool world_move(const World *world, Mover *body, double dx, double dy, Crossings *crossings);

// A world's walls, floors, ceilings and sky as the polygons of a region.
#pragma once

#include "scene/world/world_command.h"

typedef struct {
    Region region;
    const World *world;
    Vantage vantage;
    bool blends; // everything is translucent
} WorldRegion;

// Adds the part of a wall that `part` spans. `number` tells it from all others, and `color`, unless
// it is NULL, replaces its own. Returns whether any of the wall's own surfaces shows.
bool add_wall_faces(WorldRegion *to, const Wall *wall, uint64_t number, const Segment *part,
                    const Color *color);
// Adds a sector's floor or ceiling within a convex outline of x, y pairs, or everywhere if `count`
// is 0. It does nothing for the sky, which walls and add_sky bring.
void add_floor_face(WorldRegion *to, int32_t index, bool is_ceiling, const double *outline,
                    size_t count);
// The top of a grid's block.
void add_block_top(WorldRegion *to, const Surface *surface, uint64_t kind, const double outline[8]);
// Fills what is still open.
void add_sky(WorldRegion *to);

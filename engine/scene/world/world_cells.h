// A sector world's floors as convex polygons: the leaves of its tree, cut to the walls' bounds.
#pragma once

#include "scene/world/world.h"

typedef ARRAY(double) Coordinates; // x and y in turns

typedef struct {
    uint32_t first_corner, corner_count; // counter-clockwise; there may be none
    int32_t sector;                      // or NO_SECTOR
} FloorCell;

typedef struct WorldCells {
    Shared shared;
    // Two for each node, on its front and its back where it has no child. Then one for each piece:
    // a convex leaf is cut by each of its pieces in turn, and that is what lay behind.
    FloorCell *cells;
    float (*bounds)[4]; // for each node, round its pieces and cells and all those below
    Coordinates corners;
} WorldCells;

static inline size_t cell_beside(int32_t node, bool in_front) {
    return 2 * (size_t)node + !in_front;
}

static inline size_t cell_behind(const Bsp *tree, uint32_t piece) {
    return 2 * (size_t)tree->node_count + piece;
}

// Makes `world->cells` if need be. The tree must be up to date. False when out of memory.
bool world_update_cells(World *world);

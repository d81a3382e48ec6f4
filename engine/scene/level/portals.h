// The portals of a 3D BSP tree: the polygons in which two of its leaves meet.
#pragma once

#include "scene/level/winding.h"

enum { PORTALS_MAX_DEPTH = 400 };

typedef struct {
    double plane[4];
    int32_t children[2]; // in front and behind: a node or, below 0, ~ of a leaf
} SplitNode;

typedef struct PortalWalk PortalWalk;
// The leaves are in front of the plane and behind it. False ends the walk.
typedef bool PortalVisitor(PortalWalk *walk, Winding portal, const double plane[4],
                           const int32_t leaves[2]);

struct PortalWalk {
    const SplitNode *nodes; // a tree no deeper than PORTALS_MAX_DEPTH
    WindingStack *stack;
    PortalVisitor *visit;
    void *context;
    int64_t steps_left; // the walk fails when this runs out
};

// Visits every portal within the box. False if a visit was, or steps or memory ran out.
bool portals_walk(PortalWalk *walk, int32_t root, const double bounds[2][3]);

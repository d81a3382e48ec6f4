// The triangles that collide in a level: a tree for each part, where the part was made.
#pragma once

#include "scene/collision/bvh.h"
#include "scene/level/level.h"

// A triangle's kind is one of these, or a bit for its ColliderKind; its id is then the collider's.
enum { MESH_TRIANGLE = 1 << 8, STOPS_RAYS = ~(1 << COLLIDER_CLIP) };

typedef struct LevelTrees {
    Shared shared;
    ARRAY(Bvh) parts;
    double rounding; // how far off a point can be, as corners are floats
} LevelTrees;

// Builds those of the parts that have none yet.
bool level_update_trees(Level *level, Error *error);

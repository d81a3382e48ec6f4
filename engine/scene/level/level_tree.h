// A BSP tree over each part's faces, which gives them from front to back for any eye.
#pragma once

#include "render/polygons/polygons.h"
#include "scene/level/level.h"

enum { NO_NODE = -1, LEVEL_TREE_DEPTH = 64 };

typedef struct {
    float middle[3], reach[3];
} CenteredBox;

// A face, or what a cut has left of one.
typedef struct {
    CenteredBox box;
    uint32_t face, first_corner, corner_count;
} LevelPiece;

typedef struct {
    CenteredBox box; // of all that is below it too
    float normal[3], offset;
    int32_t children[2]; // behind the plane and in front of it, or NO_NODE
    uint32_t first_piece, piece_count;
    // Its pieces lie in its plane. Otherwise they were too tangled to sort, and it has no plane.
    bool sorted;
} LevelNode;

typedef struct LevelTree {
    Shared shared;
    ARRAY(int32_t) roots; // of each part, or NO_NODE
    ARRAY(LevelNode) nodes;
    ARRAY(LevelPiece) pieces;
    ARRAY(float) corners;
} LevelTree;

// NULL when out of memory.
LevelTree *level_tree_create(const Level *level);

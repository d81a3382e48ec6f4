// A binary space partition of directed walls in the plane. A wall's front is on the left of its
// start-to-end direction, with y up; so is a partition line's.
#pragma once

#include "base/error.h"
#include "base/shared.h"

#include <stdint.h>

enum { BSP_NONE = -1 };

typedef struct {
    double x1, y1, x2, y2;
} Segment;

// A wall, or a part of one. The parts of a split wall share the point between them exactly.
typedef struct {
    Segment segment;
    int32_t wall; // its index in the list that the tree was built from
} BspPiece;

typedef struct {
    Segment line;
    float bounds[4];     // around every piece here and below: min x, min y, max x, max y
    int32_t front, back; // nodes, or BSP_NONE
    int32_t parent;      // lets a walk do without a stack; BSP_NONE at the root
    // The pieces on the line, facing either way. There may be none. In a node without children
    // they may also lie off the line, if none of them can hide another (a convex leaf).
    uint32_t first_piece, piece_count;
} BspNode;

typedef struct {
    Shared shared;
    BspNode *nodes; // the root is first
    BspPiece *pieces;
    uint32_t node_count, piece_count;
} Bsp;

// Above 0 in front of the line, below 0 behind it.
static inline double segment_side(const Segment *line, double x, double y) {
    return (line->x2 - line->x1) * (y - line->y1) - (line->y2 - line->y1) * (x - line->x1);
}

typedef enum { BSP_FRONT_TO_BACK, BSP_BACK_TO_FRONT } BspOrder;

// A walk in progress. It allocates nothing, and any thread may walk.
typedef struct {
    const Bsp *tree;
    double x, y;
    BspOrder order;
    // If set, a subtree is skipped when this says false of its root's bounds.
    bool (*may_show)(void *context, const float bounds[4]);
    void *context;

    // All 0 at the start.
    int32_t node;
    int stage;
    uint32_t piece;
} BspWalk;

// The next piece that faces the eye, or NULL at the end.
const BspPiece *bsp_walk_next(BspWalk *walk);

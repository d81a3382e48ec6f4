// A binary space partition of directed walls in the plane. A wall's front is on the left of its
// start-to-end direction, with y up; so is a partition line's.
#pragma once

#include "base/error.h"
#include "base/shared.h"
#include "scene/bsp/segment.h"

#include <stddef.h>
#include <stdint.h>

enum { BSP_NONE = -1, BSP_MAX_WALLS = 1 << 21, BSP_MAX_PIECES = 1 << 22 };
enum { BSP_LONG_LINE = 32, BSP_LEAST_BLOCK = 4 }; // in pieces
#define BSP_MAX_COORDINATE 1e9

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
    bool convex; // it is such a leaf
} BspNode;

typedef struct {
    Shared shared;
    BspNode *nodes; // the root is first
    BspPiece *pieces;
    // On a long line, blocks of pieces have bounds too, so that a walk need not try each. Their
    // size is a power of two, and it starts at a multiple of that. See bsp_block_bounds.
    float (*blocks)[4];
    uint32_t node_count, piece_count; // both are 0 in a tree of no walls
    uint32_t split_count, depth;
    double tolerance; // no piece is farther than this on the wrong side of a line, or off its own
} Bsp;

// No two blocks have the same middle.
static inline float *bsp_block_bounds(const Bsp *tree, uint32_t start, uint32_t size) {
    return tree->blocks[(start + size / 2) / (BSP_LEAST_BLOCK / 2)];
}

typedef enum {
    BSP_SPLIT_BEST, // few cuts and an even tree
    BSP_SPLIT_FIRST // on the first wall of each list, and without convex leaves
} BspSplitter;

// Each wall's Segment is `stride` bytes after the last one's. Walls of no length are left out.
// Past one of the limits above it fails.
Bsp *bsp_build(const Segment *walls, size_t count, size_t stride, BspSplitter splitter,
               Error *error);

// Gives a piece's box (min x, min y, max x, max y), or false if it has none.
typedef bool BspPieceBox(const void *context, const BspPiece *piece, double box[4]);
// Puts the nodes' bounds round other boxes than the pieces' own, for a walk that looks for those.
void bsp_set_bounds(Bsp *tree, BspPieceBox *find_box, const void *context);

// Puts the pieces of each long line in order along it, so that its blocks are compact however the
// walls were listed. Walls that overlap may change places, so it is not for a tree that is drawn.
void bsp_sort_lines(Bsp *tree);

typedef enum { BSP_FRONT_TO_BACK, BSP_BACK_TO_FRONT } BspOrder;

typedef bool BspMayShow(void *context, const float bounds[4]);

// How far segment_side of the line can fall (`sign` -1) or rise (1) from its value at the eye,
// within what matters. A walk front to back skips a line out of reach, with all beyond it.
typedef double BspReach(void *context, const Segment *line, double sign);

// A walk in progress. It allocates nothing, and any thread may walk.
typedef struct {
    const Bsp *tree;
    double x, y;
    BspOrder order;
    // If set, a subtree may be skipped when this says false of its root's bounds.
    BspMayShow *may_show;
    BspReach *reach_across; // or NULL
    void *context;
    bool all_pieces; // also those that do not face the eye

    // All 0 at the start.
    int32_t node;
    int stage;
    uint32_t piece;
    uint64_t finished; // a bit for each node above, from the parent: set if it is known to be done
} BspWalk;

// A walk of every piece that touches the box (min x, min y, max x, max y), and of some others.
// The box is finite, and is not copied.
BspWalk bsp_walk_box(const Bsp *tree, const double box[4]);
// bsp_walk_next, only quicker, for such a walk as it was made.
const BspPiece *bsp_box_next(BspWalk *walk);

// The next piece that faces the eye, or NULL at the end.
const BspPiece *bsp_walk_next(BspWalk *walk);

// The leaf that holds a point is one side of a node that has no child there. A point is in front
// of a convex leaf if it is behind none of its pieces. The node is BSP_NONE in an empty tree.
int32_t bsp_find_leaf(const Bsp *tree, double x, double y, bool *in_front);

// A ray in progress. Distances are in lengths of (dx, dy). It must not be copied once started.
typedef struct {
    BspWalk walk;
    double dx, dy, reach;
} BspRay;

// With `from_behind` it also meets the backs of pieces.
void bsp_ray_start(BspRay *ray, const Bsp *tree, const double origin[2], const double direction[2],
                   double reach, bool from_behind);
// The next piece that the ray meets, or NULL. No ray slips between pieces that share an end.
// Fronts come nearest first; a back may come out of turn within its convex leaf.
const BspPiece *bsp_ray_next(BspRay *ray, double *distance);

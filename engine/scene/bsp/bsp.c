// Walks and queries. Every query is a walk that skips the subtrees whose bounds do not matter to
// it, and a walk climbs by parent links, so no tree is too deep.
#include "scene/bsp/bsp.h"

#include "base/numbers.h"

#include <math.h>

enum { ENTERING, AT_PIECES, LEAVING, FINISHED };

// With the eye on the line, the back counts as the near side.
static bool front_is_first(const BspWalk *walk, double side) {
    return (side > 0) == (walk->order == BSP_FRONT_TO_BACK);
}

// One order is exactly the other reversed, so that walls which overlap show alike in both.
static inline const BspPiece *next_piece(BspWalk *walk, const BspNode *node, double side) {
    if (side == 0 && !node->convex && !walk->all_pieces) return NULL;
    while (walk->piece < node->piece_count) {
        uint32_t index = walk->piece++;
        if (walk->order == BSP_FRONT_TO_BACK) index = node->piece_count - 1 - index;
        const BspPiece *piece = &walk->tree->pieces[node->first_piece + index];
        if (walk->all_pieces || segment_side(&piece->segment, walk->x, walk->y) > 0) return piece;
    }
    return NULL;
}

// The walk's two tests come as arguments, so that each kind of query gets its own inlined.
#define WALK_STEP static inline __attribute__((always_inline))

// Passes over the blocks of a long line that do not matter, the largest first.
WALK_STEP void skip_blocks(BspWalk *walk, BspMayShow *may_show, const BspNode *node) {
    if (node->piece_count < BSP_LONG_LINE || !may_show || walk->order != BSP_FRONT_TO_BACK) return;
    for (uint32_t size = BSP_LEAST_BLOCK; size >= BSP_LEAST_BLOCK;) {
        uint32_t left = node->piece_count - walk->piece, end = node->first_piece + left;
        for (size = end & -end; size >= BSP_LEAST_BLOCK; size /= 2) {
            if (size > left ||
                may_show(walk->context, bsp_block_bounds(walk->tree, end - size, size)))
                continue;
            walk->piece += size;
            break;
        }
    }
}

WALK_STEP bool is_out_of_reach(const BspWalk *walk, BspReach *reach_across, const BspNode *node,
                               double side) {
    if (!reach_across || node->convex) return false;
    double margin = 2 * walk->tree->tolerance * segment_rough_length(&node->line);
    double reach = reach_across(walk->context, &node->line, side > 0 ? -1 : 1);
    return fabs(side) > reach * (1 + 1e-12) + margin;
}

WALK_STEP bool shows(const BspWalk *walk, BspMayShow *may_show, int32_t node) {
    return node != BSP_NONE &&
           (!may_show || may_show(walk->context, walk->tree->nodes[node].bounds));
}

// Goes down the near sides as far as they matter, and gives the stage of the node that it ends at.
WALK_STEP int descend(BspWalk *walk, BspMayShow *may_show, BspReach *reach_across) {
    const BspNode *nodes = walk->tree->nodes;
    for (;;) {
        const BspNode *node = &nodes[walk->node];
        double side = segment_side(&node->line, walk->x, walk->y);
        int32_t near = front_is_first(walk, side) ? node->front : node->back;
        bool only_near = is_out_of_reach(walk, reach_across, node, side);
        if (only_near ? near == BSP_NONE : !shows(walk, may_show, near))
            return only_near ? LEAVING : AT_PIECES;
        walk->node = near;
        walk->finished = walk->finished << 1 | only_near;
    }
}

// Goes up to the next node whose pieces and far side are still to come.
WALK_STEP int climb(BspWalk *walk, BspReach *reach_across) {
    const BspNode *nodes = walk->tree->nodes;
    uint64_t finished = walk->finished;
    for (int32_t child = walk->node, above; (above = nodes[child].parent) != BSP_NONE;
         child = above, finished >>= 1) {
        if (finished & 1) continue;
        const BspNode *parent = &nodes[above];
        double side = segment_side(&parent->line, walk->x, walk->y);
        if ((parent->front == child) != front_is_first(walk, side) ||
            is_out_of_reach(walk, reach_across, parent, side))
            continue;
        walk->node = above;
        walk->finished = finished >> 1;
        return AT_PIECES;
    }
    return FINISHED;
}

WALK_STEP const BspPiece *walk_on(BspWalk *walk, BspMayShow *may_show, BspReach *reach_across) {
    if (walk->stage == ENTERING && (!walk->tree->node_count || !shows(walk, may_show, 0)))
        return NULL;
    for (;;) {
        if (walk->stage == ENTERING) walk->stage = descend(walk, may_show, reach_across);
        if (walk->stage == LEAVING) walk->stage = climb(walk, reach_across);
        if (walk->stage == FINISHED) return NULL;
        const BspNode *node = &walk->tree->nodes[walk->node];
        double side = segment_side(&node->line, walk->x, walk->y);
        if (walk->all_pieces) skip_blocks(walk, may_show, node);
        const BspPiece *piece = next_piece(walk, node, side);
        if (piece) return piece;
        int32_t far = front_is_first(walk, side) ? node->back : node->front;
        walk->piece = 0;
        walk->stage = shows(walk, may_show, far) ? ENTERING : LEAVING;
        if (walk->stage == LEAVING) continue;
        walk->node = far;
        walk->finished = walk->finished << 1 | 1;
    }
}

const BspPiece *bsp_walk_next(BspWalk *walk) {
    return walk_on(walk, walk->may_show, walk->reach_across);
}

static inline bool boxes_touch(void *context, const float bounds[4]) {
    const double *box = context;
    return bounds[0] <= box[2] && bounds[1] <= box[3] && bounds[2] >= box[0] && bounds[3] >= box[1];
}

// The eye is the box's lowest corner.
static inline double box_reach(void *context, const Segment *line, double sign) {
    const double *box = context;
    double by_x = sign * (line->y1 - line->y2) * (box[2] - box[0]);
    double by_y = sign * (line->x2 - line->x1) * (box[3] - box[1]);
    return MAX(by_x, 0) + MAX(by_y, 0);
}

BspWalk bsp_walk_box(const Bsp *tree, const double box[4]) {
    return (BspWalk){.tree = tree,
                     .x = box[0],
                     .y = box[1],
                     .may_show = boxes_touch,
                     .reach_across = box_reach,
                     .context = (void *)box,
                     .all_pieces = true};
}

const BspPiece *bsp_box_next(BspWalk *walk) {
    return walk_on(walk, boxes_touch, box_reach);
}

int32_t bsp_find_leaf(const Bsp *tree, double x, double y, bool *in_front) {
    int32_t leaf = BSP_NONE;
    *in_front = true;
    for (int32_t next = tree->node_count ? 0 : BSP_NONE; next != BSP_NONE;) {
        leaf = next;
        const BspNode *node = &tree->nodes[leaf];
        *in_front = segment_side(&node->line, x, y) >= 0;
        for (uint32_t i = 0; node->convex && *in_front && i < node->piece_count; i++)
            *in_front = segment_side(&tree->pieces[node->first_piece + i].segment, x, y) >= 0;
        next = *in_front ? node->front : node->back;
    }
    return leaf;
}

// Rounding is monotonic, so over a box this is greatest and least at corners, as computed.
static double left_of_ray(const BspRay *ray, double x, double y) {
    return ray->dx * (y - ray->walk.y) - ray->dy * (x - ray->walk.x);
}

static inline bool ray_may_meet(void *context, const float bounds[4]) {
    const BspRay *ray = context;
    double near_x = bounds[ray->dx < 0 ? 2 : 0], far_x = bounds[ray->dx < 0 ? 0 : 2];
    double near_y = bounds[ray->dy < 0 ? 3 : 1], far_y = bounds[ray->dy < 0 ? 1 : 3];
    double one = left_of_ray(ray, near_x, far_y), other = left_of_ray(ray, far_x, near_y);
    if ((one > 0 && other > 0) || (one < 0 && other < 0)) return false;
    double x = ray->walk.x, y = ray->walk.y;
    if (ray->dx * (far_x - x) + ray->dy * (far_y - y) < 0) return false;
    double nearest = ray->dx * (near_x - x) + ray->dy * (near_y - y);
    return nearest <= ray->reach * (ray->dx * ray->dx + ray->dy * ray->dy) * (1 + 1e-12);
}

static inline double ray_reach(void *context, const Segment *line, double sign) {
    const BspRay *ray = context;
    double rate = sign * ((line->x2 - line->x1) * ray->dy - (line->y2 - line->y1) * ray->dx);
    return rate > 0 ? rate * ray->reach : 0;
}

void bsp_ray_start(BspRay *ray, const Bsp *tree, const double origin[2], const double direction[2],
                   double reach, bool from_behind) {
    *ray = (BspRay){.walk = {.tree = tree,
                             .x = origin[0],
                             .y = origin[1],
                             .order = BSP_FRONT_TO_BACK,
                             .context = ray,
                             .all_pieces = from_behind},
                    .dx = direction[0],
                    .dy = direction[1],
                    .reach = reach};
}

const BspPiece *bsp_ray_next(BspRay *ray, double *distance) {
    for (const BspPiece *piece; (piece = walk_on(&ray->walk, ray_may_meet, ray_reach));) {
        const Segment *line = &piece->segment;
        double start = left_of_ray(ray, line->x1, line->y1);
        double end = left_of_ray(ray, line->x2, line->y2);
        if ((start > 0 && end > 0) || (start < 0 && end < 0) || start == end) continue;
        *distance = segment_side(line, ray->walk.x, ray->walk.y) / (end - start);
        if (*distance >= 0 && *distance <= ray->reach) return piece;
    }
    return NULL;
}

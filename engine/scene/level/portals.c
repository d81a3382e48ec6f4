// Each node's plane is cut to the node's cell, and then sifted down its front and back subtrees.
#include "scene/level/portals.h"

#include <string.h>

enum { BOX_PLANES = 6 };

typedef struct {
    PortalWalk *walk;
    double cell[BOX_PLANES + PORTALS_MAX_DEPTH][4]; // the planes that the node is behind
} Descent;

static bool sift(PortalWalk *walk, Winding portal, const double plane[4], int32_t front,
                 int32_t back) {
    if (!portal.count) return true;
    if (front < 0 && back < 0) return walk->visit(walk, portal, plane, (int32_t[]){~front, ~back});
    if ((walk->steps_left -= portal.count) < 0) return false;
    const SplitNode *node = &walk->nodes[front >= 0 ? front : back];
    size_t top = walk->stack->numbers.count;
    Winding halves[2];
    if (winding_split(walk->stack, portal, node->plane, halves) == SIDE_ON)
        halves[(dot(plane, node->plane) > 0) != (front >= 0)] = portal;
    for (int side = 0; side < 2; side++)
        if (!sift(walk, halves[side], plane, front >= 0 ? node->children[side] : front,
                  front >= 0 ? back : node->children[side]))
            return false;
    walk->stack->numbers.count = top;
    return true;
}

static bool descend(Descent *descent, int32_t index, int planes) {
    if (index < 0) return true;
    PortalWalk *walk = descent->walk;
    const SplitNode *node = &walk->nodes[index];
    size_t top = walk->stack->numbers.count;
    Winding portal = winding_of_plane(walk->stack, node->plane);
    for (int i = planes; i-- > 0 && portal.count;) // the nearest cut off the most
        portal = winding_clip(walk->stack, portal, descent->cell[i]);
    if (!sift(walk, portal, node->plane, node->children[0], node->children[1])) return false;
    walk->stack->numbers.count = top;
    plane_reverse(node->plane, descent->cell[planes]);
    if (!descend(descent, node->children[0], planes + 1)) return false;
    memcpy(descent->cell[planes], node->plane, sizeof node->plane);
    return descend(descent, node->children[1], planes + 1);
}

bool portals_walk(PortalWalk *walk, int32_t root, const double bounds[2][3]) {
    Descent descent;
    descent.walk = walk;
    memset(descent.cell, 0, BOX_PLANES * sizeof *descent.cell);
    for (int i = 0; i < BOX_PLANES; i++) {
        double sign = i < 3 ? -1 : 1;
        descent.cell[i][i % 3] = sign;
        descent.cell[i][3] = sign * bounds[i / 3][i % 3];
    }
    return descend(&descent, root, BOX_PLANES) && !walk->stack->out_of_memory;
}

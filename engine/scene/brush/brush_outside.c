// Drops the faces that only the void round a sealed level could see. The solid fragments are put in
// a BSP tree, so that each leaf is all solid or all open, and leaves with an open portal between
// them are joined into rooms. Closed rooms stay, even with no entity in them.
#include "scene/brush/brush_build.h"
#include "scene/level/portals.h"

#include <math.h>
#include <string.h>

enum { VOID = 0, BOX_SIDES = 6, CANDIDATES = 5, SAMPLES = 40, MARGIN = 64, MANY = 60 };

typedef struct {
    BrushBuild *build;
    ARRAY(Fragment) pieces; // a stack of lists, one for each subtree in the making
    ARRAY(SplitNode) nodes;
    ARRAY(int32_t) rooms; // for each leaf, a lower one in its room, or itself
    bool too_deep;
} Flood;

static bool add_leaf(Flood *flood, int32_t *child) {
    *child = ~(int32_t)flood->rooms.count;
    return array_push(&flood->rooms, (int32_t)flood->rooms.count);
}

// Few cuts matter most, and then balance, the more so the longer the list.
static const double *choose_plane(const Flood *flood, const Fragment *pieces, size_t count) {
    const double *best = NULL;
    size_t least = SIZE_MAX, tries = count > MANY ? 4 * CANDIDATES : CANDIDATES;
    for (size_t i = 0; i < count; i += divide_up(count, tries)) {
        const double *plane = side_of(flood->build, &pieces[i])->plane;
        size_t sides[4] = {0};
        for (size_t j = 0; j < count; j += divide_up(count, SAMPLES))
            sides[winding_side(flood->build->stack, pieces[j].winding, plane)]++;
        size_t cost =
            (count > MANY ? 3 : 6) * sides[SIDE_BOTH] + MAX(sides[SIDE_FRONT], sides[SIDE_BACK]);
        if (cost >= least) continue;
        least = cost;
        best = plane;
    }
    return best;
}

// The list runs from `first` to the top of the stack.
static bool add_subtree(Flood *flood, size_t first, int depth, int32_t *child) {
    size_t count = flood->pieces.count - first;
    WindingStack *stack = flood->build->stack;
    if (!count) return add_leaf(flood, child);
    flood->too_deep = depth == PORTALS_MAX_DEPTH;
    if (flood->too_deep || (flood->build->steps_left -= (int64_t)count) < 0 ||
        !array_reserve(&flood->pieces, count) || !array_reserve(&flood->nodes, 1))
        return false;
    Fragment *pieces = flood->pieces.items + first;
    const double *plane = choose_plane(flood, pieces, count);
    size_t counts[2] = {0}, top = stack->numbers.count;
    for (size_t i = 0; i < count; i++) {
        Fragment piece = pieces[i];
        Winding halves[2] = {0};
        if (side_of(flood->build, &piece)->plane != plane)
            winding_split(stack, piece.winding, plane, halves);
        for (size_t side = 0; side < 2; side++) {
            piece.winding = halves[side];
            if (piece.winding.count) pieces[side * count + counts[side]++] = piece;
        }
    }
    memmove(pieces + counts[SIDE_FRONT], pieces + count, counts[SIDE_BACK] * sizeof *pieces);
    flood->pieces.count = first + counts[SIDE_FRONT] + counts[SIDE_BACK];
    SplitNode node;
    memcpy(node.plane, plane, sizeof node.plane);
    *child = (int32_t)flood->nodes.count++;
    if (!add_subtree(flood, first + counts[SIDE_FRONT], depth + 1, &node.children[SIDE_BACK]) ||
        !add_subtree(flood, first, depth + 1, &node.children[SIDE_FRONT]))
        return false;
    flood->nodes.items[*child] = node;
    flood->pieces.count = first;
    stack->numbers.count = top;
    return true;
}

// Its first nodes are a box round the level, with the void beyond each.
static bool build_tree(Flood *flood, double reach[2][3]) {
    const BrushBuild *build = flood->build;
    const Extent *box = &build->tree.items[0].box;
    int32_t root;
    if (!add_leaf(flood, &root)) return false;
    for (int i = 0; i < BOX_SIDES; i++) {
        double sign = i < 3 ? -1 : 1;
        SplitNode node = {.children = {~VOID, i + 1}};
        node.plane[i % 3] = sign;
        node.plane[3] = sign * (i < 3 ? box->low : box->high)[i % 3] + MARGIN;
        reach[i / 3][i % 3] = sign * (node.plane[3] + MARGIN);
        if (!array_push(&flood->nodes, node)) return false;
    }
    for (size_t i = 0; i < build->fragments.count; i++) {
        const Fragment *fragment = &build->fragments.items[i];
        if (fragment->winding.count && brush_of(build, fragment)->kind == BRUSH_SOLID &&
            !array_push(&flood->pieces, *fragment))
            return false;
    }
    if (!add_subtree(flood, 0, BOX_SIDES, &root)) return false;
    flood->nodes.items[BOX_SIDES - 1].children[SIDE_BACK] = root;
    return true;
}

// A point on a solid's surface counts.
static bool is_solid(BrushBuild *build, const double point[3]) {
    Extent box = extent_between(point, point, 0);
    for (uint32_t cursor = 0, index;
         (index = box_tree_next(&build->tree, &box, &cursor)) != NO_INDEX;) {
        const Brush *brush = &build->source->brushes.items[index];
        const BrushSide *sides = &build->source->sides.items[brush->first_side];
        uint32_t behind = 0;
        while (behind < brush->side_count &&
               plane_distance(sides[behind].plane, point) < WELD_DISTANCE)
            behind++;
        build->steps_left -= behind + 1;
        if (behind == brush->side_count && brush->kind == BRUSH_SOLID) return true;
    }
    return false;
}

static int32_t room_of(Flood *flood, int32_t leaf) {
    int32_t *rooms = flood->rooms.items;
    while (rooms[leaf] != leaf)
        leaf = rooms[leaf] = rooms[rooms[leaf]];
    return leaf;
}

static bool join_rooms(PortalWalk *walk, Winding portal, const double plane[4],
                       const int32_t leaves[2]) {
    (void)plane;
    Flood *flood = walk->context;
    int32_t front = room_of(flood, leaves[0]), back = room_of(flood, leaves[1]);
    if (front == back) return true;
    double middle[3];
    winding_middle(walk->stack, portal, middle);
    if (!is_solid(flood->build, middle)) flood->rooms.items[MAX(front, back)] = MIN(front, back);
    return flood->build->steps_left >= 0;
}

static bool is_sealed(Flood *flood) {
    const Level *level = flood->build->level;
    bool has_occupant = false;
    for (size_t i = 1; i < level->entities.count; i++) {
        double origin[3];
        if (level_numbers(level, i, "origin", 3, origin) < 3 || is_solid(flood->build, origin))
            continue;
        int32_t next = 0;
        while (next >= 0) {
            const SplitNode *node = &flood->nodes.items[next];
            next = node->children[plane_distance(node->plane, origin) < 0];
        }
        if (room_of(flood, ~next) == VOID) return false;
        has_occupant = true;
    }
    return has_occupant;
}

// All of a fragment faces one room, as no solid cuts it, so it is enough to follow a large piece.
static bool faces_void(Flood *flood, const Fragment *fragment) {
    const BrushBuild *build = flood->build;
    const double *plane = side_of(build, fragment)->plane;
    size_t top = build->stack->numbers.count;
    Winding winding = fragment->winding;
    int32_t next = 0;
    while (next >= 0) {
        const SplitNode *node = &flood->nodes.items[next];
        Winding halves[2];
        Side side = winding_split(build->stack, winding, node->plane, halves);
        if (side == SIDE_ON) side = dot(plane, node->plane) > 0 ? SIDE_FRONT : SIDE_BACK;
        if (side == SIDE_BOTH) {
            side = winding_area(build->stack, halves[0]) < winding_area(build->stack, halves[1]);
            winding = halves[side];
        }
        next = node->children[side];
    }
    build->stack->numbers.count = top;
    return room_of(flood, ~next) == VOID;
}

// A level that is too tangled to tell keeps all its faces.
bool brush_drop_outside(BrushBuild *build) {
    if (!build->tree.count) return true;
    Flood flood = {.build = build};
    int64_t steps = build->steps_left;
    size_t top = build->stack->numbers.count;
    double reach[2][3];
    bool built = build_tree(&flood, reach);
    PortalWalk walk = {flood.nodes.items, build->stack, join_rooms, &flood, steps};
    bool flooded = built && portals_walk(&walk, 0, reach);
    if (flooded && is_sealed(&flood))
        for (size_t i = 0; i < build->fragments.count; i++) {
            Fragment *fragment = &build->fragments.items[i];
            if (fragment->winding.count && faces_void(&flood, fragment))
                fragment->winding.count = 0;
        }
    bool gave_up = flood.too_deep || build->steps_left < 0 || walk.steps_left < 0;
    build->steps_left = steps;
    build->stack->numbers.count = top;
    array_free(&flood.pieces);
    array_free(&flood.nodes);
    array_free(&flood.rooms);
    return flooded || gave_up;
}

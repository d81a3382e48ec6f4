// Recovers a .bsp's clip brushes. They are left only in the player's hull: the surface at which the
// middle of a player's box stops. Where the solids do not account for a face of that hull, the box
// has met a clip brush. That face is moved out to the side of the box that touches, and is then cut
// back to where no box that stands in the open reaches.
#include "formats/quake/bsp_file.h"
#include "scene/brush/box_tree.h"

#include <math.h>

static const double HALF_BOX[] = {16, 16, 28}, MIDDLE_ABOVE_ORIGIN = 4;
static const double COMPILER_ERROR = 0.125, TOUCHING = 2 * ON_PLANE;

typedef struct {
    Winding winding;
    double plane[4];
} Polygon;

typedef struct {
    ARRAY(Polygon) list;
    BoxTree tree; // of where the box can touch each
} Polygons;

typedef struct {
    double normal[3], low, high;
} Slab;

typedef struct {
    const SplitNode *nodes; // the hull's tree
    int32_t root;
    WindingStack stack;
    Polygons solids, hull;
    ARRAY(Slab) slabs;     // their overlap is one polygon, grown by the box
    ARRAY(Winding) pieces; // what is left of the polygon in hand
    int64_t steps_left;
} Recovery;

static double box_reach(const double normal[3]) {
    return dot(HALF_BOX, (double[]){fabs(normal[0]), fabs(normal[1]), fabs(normal[2])});
}

static bool add_polygon(Recovery *recovery, Polygons *polygons, Winding winding,
                        const double plane[4]) {
    double bounds[2][3];
    winding_bounds(&recovery->stack, winding, bounds);
    for (int axis = 0; axis < 3; axis++) {
        bounds[0][axis] -= HALF_BOX[axis];
        bounds[1][axis] += HALF_BOX[axis];
    }
    Polygon polygon = {winding, {plane[0], plane[1], plane[2], plane[3]}};
    Extent reach = extent_between(bounds[0], bounds[1], COMPILER_ERROR);
    return winding.count && box_tree_add(&polygons->tree, reach, (uint32_t)polygons->list.count) &&
           array_push(&polygons->list, polygon);
}

static bool add_hull_face(void *context, Points points, uint32_t count, const double plane[4],
                          ColliderKind kind) {
    (void)kind;
    Recovery *recovery = context;
    Winding winding = winding_push(&recovery->stack, points, count);
    for (size_t i = 0; i < winding.count; i++)
        recovery->stack.numbers.items[winding.start + 3 * i + 2] += MIDDLE_ABOVE_ORIGIN;
    const double raised[] = {plane[0], plane[1], plane[2],
                             plane[3] + plane[2] * MIDDLE_ABOVE_ORIGIN};
    return add_polygon(recovery, &recovery->hull, winding, raised);
}

static bool add_solids(Recovery *recovery, const Level *level) {
    for (size_t i = level->parts.items[level->parts.count - 1].first_collider;
         i < level->colliders.count; i++) {
        const LevelCollider *collider = &level->colliders.items[i];
        const float *corners = level_corner(level, collider->first_corner),
                    *normal = collider->normal;
        Winding winding = {recovery->stack.numbers.count, collider->corner_count};
        for (size_t number = 0; number < 3 * (size_t)winding.count; number++)
            if (!array_push(&recovery->stack.numbers, corners[number])) return false;
        if (!add_polygon(recovery, &recovery->solids, winding,
                         (double[]){normal[0], normal[1], normal[2], collider->offset}))
            return false;
    }
    return true;
}

static void add_slab(Recovery *recovery, Winding winding, double x, double y, double z,
                     double margin) {
    double length = sqrt(x * x + y * y + z * z);
    double normal[] = {x / length, y / length, z / length}, span[2];
    double reach = box_reach(normal) + margin;
    winding_span(&recovery->stack, winding, normal, span);
    recovery->slabs.items[recovery->slabs.count++] =
        (Slab){{normal[0], normal[1], normal[2]}, span[0] - reach, span[1] + reach};
}

// By the polygon's normal, the box's three, and each edge crossed with those.
static bool grow(Recovery *recovery, const Polygon *polygon, double margin) {
    Winding winding = polygon->winding;
    recovery->slabs.count = 0;
    recovery->steps_left -= (int64_t)winding.count * winding.count;
    if (recovery->steps_left < 0 || !array_reserve(&recovery->slabs, 4 + 3 * (size_t)winding.count))
        return false;
    const double *normal = polygon->plane;
    add_slab(recovery, winding, normal[0], normal[1], normal[2], margin);
    for (int axis = 0; axis < 3; axis++)
        if (fabs(normal[axis]) < 1)
            add_slab(recovery, winding, axis == 0, axis == 1, axis == 2, margin);
    for (uint32_t i = 0, last = winding.count - 1; i < winding.count; last = i++) {
        Points points = winding_points(&recovery->stack, winding);
        double x = points[i][0] - points[last][0], y = points[i][1] - points[last][1];
        double z = points[i][2] - points[last][2];
        if (MIN(fabs(x), fabs(y)) > ON_PLANE) add_slab(recovery, winding, y, -x, 0, margin);
        if (MIN(fabs(x), fabs(z)) > ON_PLANE) add_slab(recovery, winding, z, 0, -x, margin);
        if (MIN(fabs(y), fabs(z)) > ON_PLANE) add_slab(recovery, winding, 0, z, -y, margin);
    }
    return true;
}

// Two for each slab, facing out.
static void slab_plane(const Recovery *recovery, size_t index, double plane[4]) {
    const Slab *slab = &recovery->slabs.items[index / 2];
    for (int axis = 0; axis < 3; axis++)
        plane[axis] = index % 2 ? -slab->normal[axis] : slab->normal[axis];
    plane[3] = index % 2 ? -slab->low : slab->high;
}

// Replaces a piece by what of it is outside the slabs. If that is all of it, it stays whole.
static bool cut_piece(Recovery *recovery, size_t at) {
    Winding rest = recovery->pieces.items[at], halves[2];
    size_t count = recovery->pieces.count, top = recovery->stack.numbers.count;
    double plane[4];
    for (size_t i = 0; i < 2 * recovery->slabs.count && rest.count; i++) {
        recovery->steps_left -= rest.count;
        slab_plane(recovery, i, plane);
        winding_split(&recovery->stack, rest, plane, halves);
        rest = halves[SIDE_BACK];
        if (halves[SIDE_FRONT].count && !array_push(&recovery->pieces, halves[SIDE_FRONT]))
            return false;
    }
    if (rest.count) {
        recovery->pieces.items[at] = recovery->pieces.items[--recovery->pieces.count];
    } else {
        recovery->pieces.count = count;
        recovery->stack.numbers.count = top;
    }
    return recovery->steps_left >= 0;
}

// Leaves in `pieces` the places on a winding at which the box overlaps none of the polygons.
static bool find_clear_pieces(Recovery *recovery, Winding winding, const Polygons *polygons,
                              double margin) {
    double bounds[2][3];
    winding_bounds(&recovery->stack, winding, bounds);
    Extent box = extent_between(bounds[0], bounds[1], 0);
    recovery->pieces.count = 0;
    if (!winding.count) return true;
    if (!array_push(&recovery->pieces, winding)) return false;
    for (uint32_t cursor = 0, near;
         recovery->pieces.count &&
         (near = box_tree_next(&polygons->tree, &box, &cursor)) != NO_INDEX;) {
        if (!grow(recovery, &polygons->list.items[near], margin)) return false;
        for (size_t at = recovery->pieces.count; at-- > 0;)
            if (!cut_piece(recovery, at)) return false;
    }
    return true;
}

// A box that is wholly in the open overlaps no face of the hull either.
static bool is_in_the_open(const Recovery *recovery, Winding piece) {
    double origin[3];
    winding_middle(&recovery->stack, piece, origin);
    origin[2] -= MIDDLE_ABOVE_ORIGIN;
    int32_t next = recovery->root;
    while (next >= 0)
        next =
            recovery->nodes[next].children[plane_distance(recovery->nodes[next].plane, origin) < 0];
    return ~next < CONTENTS_SOLID;
}

static bool add_clip(Recovery *recovery, const Polygon *face, Level *level) {
    if (!find_clear_pieces(recovery, face->winding, &recovery->solids, COMPILER_ERROR))
        return false;
    if (!recovery->pieces.count) return true;
    const double *normal = face->plane;
    double plane[] = {normal[0], normal[1], normal[2], face->plane[3] - box_reach(normal)}, side[4];
    if (!grow(recovery, face, 0)) return false;
    Winding touched = winding_of_plane(&recovery->stack, plane);
    for (size_t i = 0; i < 2 * recovery->slabs.count; i++) {
        slab_plane(recovery, i, side);
        touched = winding_clip(&recovery->stack, touched, side);
    }
    if (!find_clear_pieces(recovery, touched, &recovery->hull, -TOUCHING)) return false;
    for (size_t i = 0; i < recovery->pieces.count; i++) {
        Winding piece = recovery->pieces.items[i];
        if (!is_in_the_open(recovery, piece) &&
            !level_add_collider(level, winding_points(&recovery->stack, piece), piece.count, plane,
                                COLLIDER_CLIP))
            return false;
    }
    return true;
}

static bool add_clips(Recovery *recovery, BspFile *bsp) {
    bool good = add_solids(recovery, bsp->level) && box_tree_build(&recovery->solids.tree) &&
                box_tree_build(&recovery->hull.tree);
    recovery->steps_left =
        (int64_t)(recovery->hull.list.count + recovery->solids.list.count) * 10 * STEPS_A_NODE;
    size_t top = recovery->stack.numbers.count;
    for (size_t i = 0; good && i < recovery->hull.list.count; i++) {
        good = add_clip(recovery, &recovery->hull.list.items[i], bsp->level);
        recovery->stack.numbers.count = top;
    }
    return (good && !recovery->stack.out_of_memory) || bsp_fail_steps(bsp, recovery->steps_left);
}

bool bsp_read_clips(BspFile *bsp, int32_t root, const double bounds[2][3]) {
    if (!bsp_read_tree(bsp, LUMP_CLIPNODES, &root)) return false;
    Recovery recovery = {.nodes = bsp->tree.items, .root = root};
    bool good =
        bsp_visit_surface(bsp, root, bounds, add_hull_face, &recovery) && add_clips(&recovery, bsp);
    array_free(&recovery.stack.numbers);
    array_free(&recovery.solids.list);
    array_free(&recovery.solids.tree);
    array_free(&recovery.hull.list);
    array_free(&recovery.hull.tree);
    array_free(&recovery.slabs);
    array_free(&recovery.pieces);
    return good;
}

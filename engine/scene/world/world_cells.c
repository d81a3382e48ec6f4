#include "scene/world/world_cells.h"

#include "base/pool.h"
#include "scene/collision/world_query.h"

#include <string.h>

enum { CELLS_PER_JOB = 256 };

// A node that is still to be cut. Its polygon ends the list of those that wait.
typedef struct {
    int32_t node;
    size_t first;
} Waiting;

typedef struct {
    const World *world;
    WorldCells *made;
    ARRAY(Waiting) waiting;
    Coordinates polygons, whole, rest;
} Cutter;

static void destroy(void *object) {
    WorldCells *made = object;
    memory_free(made->cells);
    memory_free(made->bounds);
    array_free(&made->corners);
    memory_free(made);
}

// Corners that nearly coincide would give an edge of no certain direction.
static bool add_corner(Coordinates *to, size_t first, double x, double y, double tolerance) {
    const size_t neighbours[] = {first, to->count - 2};
    for (int i = 0; i < 2 && to->count > first; i++)
        if (fabs(to->items[neighbours[i]] - x) + fabs(to->items[neighbours[i] + 1] - y) <=
            tolerance)
            return true;
    return array_push(to, x) && array_push(to, y);
}

// Appends the part of a polygon that is in front of the line (`sign` 1) or behind it (-1).
static bool append_part(const Coordinates *polygon, const Segment *line, double sign,
                        double tolerance, Coordinates *to) {
    size_t first = to->count;
    double margin = tolerance * segment_rough_length(line);
    for (size_t i = 0; i < polygon->count; i += 2) {
        const double *a = polygon->items + i, *b = polygon->items + (i + 2) % polygon->count;
        double here = sign * segment_side(line, a[0], a[1]);
        double next = sign * segment_side(line, b[0], b[1]), part = here / (here - next);
        if (here >= -margin && !add_corner(to, first, a[0], a[1], tolerance)) return false;
        if (MIN(here, next) < -margin && MAX(here, next) > margin &&
            !add_corner(to, first, a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part,
                        tolerance))
            return false;
    }
    if (to->count - first < 6) to->count = first;
    return true;
}

// Well above the tree's own tolerance, and far below anything that shows.
static double tolerance_of(const Cutter *cutter) {
    return cutter->world->tree->tolerance * 1024;
}

static bool make_cell(Cutter *cutter, size_t index, const Segment *line, double sign) {
    Coordinates *corners = &cutter->made->corners;
    size_t first = corners->count;
    if (!append_part(&cutter->whole, line, sign, tolerance_of(cutter), corners)) return false;
    cutter->made->cells[index] =
        (FloorCell){(uint32_t)(first / 2), (uint32_t)((corners->count - first) / 2), NO_SECTOR};
    return true;
}

static bool cut_leaf(Cutter *cutter, int32_t index) {
    const Bsp *tree = cutter->world->tree;
    const BspNode *node = &tree->nodes[index];
    for (uint32_t i = node->first_piece, end = i + node->piece_count; i < end; i++) {
        const Segment *line = &tree->pieces[i].segment;
        if (!make_cell(cutter, cell_behind(tree, i), line, -1)) return false;
        if (i + 1 == end) return make_cell(cutter, cell_beside(index, true), line, 1);
        Coordinates rest = cutter->rest;
        rest.count = 0;
        bool succeeded = append_part(&cutter->whole, line, 1, tolerance_of(cutter), &rest);
        cutter->rest = cutter->whole;
        cutter->whole = rest;
        if (!succeeded) return false;
    }
    return true;
}

static bool cut_node(Cutter *cutter, int32_t index) {
    const BspNode *node = &cutter->world->tree->nodes[index];
    if (node->convex) return cut_leaf(cutter, index);
    for (int in_front = 0; in_front < 2; in_front++) {
        int32_t child = in_front ? node->front : node->back;
        double sign = in_front ? 1 : -1;
        if (child == BSP_NONE
                ? !make_cell(cutter, cell_beside(index, in_front), &node->line, sign)
                : !array_push(&cutter->waiting, (Waiting){child, cutter->polygons.count}) ||
                      !append_part(&cutter->whole, &node->line, sign, tolerance_of(cutter),
                                   &cutter->polygons))
            return false;
    }
    return true;
}

static bool cut_tree(Cutter *cutter) {
    const float *box = cutter->world->tree->nodes[0].bounds;
    static const int order[] = {0, 1, 2, 1, 2, 3, 0, 3};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (!array_push(&cutter->polygons, box[order[i]])) return false;
    if (!array_push(&cutter->waiting, (Waiting){0, 0})) return false;
    while (cutter->waiting.count) {
        Waiting next = cutter->waiting.items[--cutter->waiting.count];
        cutter->whole.count = 0;
        for (size_t i = next.first; i < cutter->polygons.count; i++)
            if (!array_push(&cutter->whole, cutter->polygons.items[i])) return false;
        cutter->polygons.count = next.first;
        if (!cut_node(cutter, next.node)) return false;
    }
    return true;
}

// By the question that a body standing there asks, so the floor is drawn where it can be walked.
static void find_sectors(void *context, size_t job, int worker) {
    (void)worker;
    const Cutter *cutter = context;
    const Bsp *tree = cutter->world->tree;
    size_t end = MIN((job + 1) * CELLS_PER_JOB, cell_behind(tree, tree->piece_count));
    for (size_t i = job * CELLS_PER_JOB; i < end; i++) {
        FloorCell *cell = &cutter->made->cells[i];
        double middle[2] = {0};
        for (size_t j = 0; j < 2 * (size_t)cell->corner_count; j++)
            middle[j % 2] += cutter->made->corners.items[2 * (size_t)cell->first_corner + j] /
                             cell->corner_count;
        cell->sector =
            cell->corner_count ? world_sector_at(cutter->world, middle[0], middle[1]) : NO_SECTOR;
    }
}

static void widen(float bounds[4], const float other[4]) {
    for (int axis = 0; axis < 2; axis++) {
        bounds[axis] = MIN(bounds[axis], other[axis]);
        bounds[2 + axis] = MAX(bounds[2 + axis], other[2 + axis]);
    }
}

static void widen_by_cell(float bounds[4], const WorldCells *made, size_t index) {
    const FloorCell *cell = &made->cells[index];
    for (size_t i = 0; cell->sector != NO_SECTOR && i < cell->corner_count; i++) {
        const double *corner = made->corners.items + 2 * (cell->first_corner + i);
        float x = (float)corner[0], y = (float)corner[1];
        widen(bounds, (const float[]){nextafterf(x, -INFINITY), nextafterf(y, -INFINITY),
                                      nextafterf(x, INFINITY), nextafterf(y, INFINITY)});
    }
}

// A node comes before its children.
static void find_bounds(const Bsp *tree, WorldCells *made) {
    for (int32_t index = (int32_t)tree->node_count - 1; index >= 0; index--) {
        const BspNode *node = &tree->nodes[index];
        float *bounds = memcpy(made->bounds[index], node->bounds, sizeof node->bounds);
        if (node->front != BSP_NONE) widen(bounds, made->bounds[node->front]);
        if (node->back != BSP_NONE) widen(bounds, made->bounds[node->back]);
        widen_by_cell(bounds, made, cell_beside(index, true));
        widen_by_cell(bounds, made, cell_beside(index, false));
        for (uint32_t i = 0; i < node->piece_count; i++)
            widen_by_cell(bounds, made, cell_behind(tree, node->first_piece + i));
    }
}

bool world_update_cells(World *world) {
    const Bsp *tree = world->tree;
    if (world->cells || world->open || !tree->node_count) return true;
    WorldCells *made = memory_allocate_zeroed(1, sizeof *made);
    if (!made) return false;
    size_t count = cell_behind(tree, tree->piece_count);
    made->shared = SHARED(destroy);
    made->cells = memory_allocate_zeroed(count, sizeof *made->cells);
    made->bounds = memory_allocate(tree->node_count, sizeof *made->bounds);
    Cutter cutter = {.world = world, .made = made};
    bool succeeded = made->cells && made->bounds && cut_tree(&cutter);
    array_free(&cutter.waiting);
    array_free(&cutter.polygons);
    array_free(&cutter.whole);
    array_free(&cutter.rest);
    if (!succeeded) {
        destroy(made);
        return false;
    }
    pool_run(divide_up(count, CELLS_PER_JOB), find_sectors, &cutter);
    find_bounds(tree, made);
    world->cells = made;
    return true;
}

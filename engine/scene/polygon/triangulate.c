// Ear clipping, which makes plump triangles and copes with a polygon that crosses itself. Only
// corners that are not convex can block an ear; they are found through a tree of boxes, and only a
// clipped ear's neighbours are tried again. Long, thin ears make that search slow, so when it
// passes a budget a sweep takes over. If the sweep meets a crossing, clipping goes on under a
// second budget, and past that corners are clipped regardless.
#include "scene/polygon/triangulate.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "scene/polygon/polygon_sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_POLYGON = 32, LEAF_CORNERS = 8 };
// For each corner: boxes searched before the sweep and after it, and tries of the whole outline.
enum { FIRST_WORK = 48, SECOND_WORK = 128, TRIES = 4, SPARE_TRIES = 1 << 14 };

typedef struct {
    Point point;
    uint32_t previous, next;
    uint32_t leaf;
    bool blocks, queued, clipped;
} Corner;

typedef struct {
    Point low, high;
    uint32_t blockers;
} Box;

typedef struct {
    Corner *corners;
    uint32_t count, left;
    uint32_t any;    // a corner that is left
    uint64_t *order; // a place along a Z-shaped curve above, a corner's number below
    Box *boxes;      // a heap: box 1 is the root, and leaves start at `leaf_count`
    uint32_t leaf_count;
    uint32_t *queue; // a ring of `count` places
    uint32_t queue_start, queue_length;
    int64_t work_left, tries_left;
    uint32_t (*triangles)[3];
} Clipper;

static bool same_point(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

// Drops the axis that the polygon faces most, so that it runs counter-clockwise in the other two.
static void flatten(const float (*positions)[3], const uint32_t *vertices, uint32_t count,
                    Corner *corners) {
    double normal[3];
    polygon_normal(positions, vertices, count, normal);
    int facing = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    if (fabs(normal[2]) >= fabs(normal[facing])) facing = 2;
    int across = (facing + (normal[facing] < 0 ? 2 : 1)) % 3, up = 3 - facing - across;
    for (uint32_t i = 0; i < count; i++) {
        const float *position = positions[vertices[i]];
        corners[i] = (Corner){.point = {position[across], position[up]},
                              .previous = i ? i - 1 : count - 1,
                              .next = i + 1 < count ? i + 1 : 0};
    }
}

static double turn_at(const Corner *corners, uint32_t index) {
    const Corner *corner = &corners[index];
    return turn(corners[corner->previous].point, corner->point, corners[corner->next].point);
}

static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static uint32_t grid_place(double value, double low, double high) {
    return spread_bits((uint32_t)CLAMP((value - low) / (high - low) * 65535, 0, 65535));
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static const Box empty_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, 0};

static void widen(Box *box, Point low, Point high) {
    box->low = (Point){MIN(box->low.x, low.x), MIN(box->low.y, low.y)};
    box->high = (Point){MAX(box->high.x, high.x), MAX(box->high.y, high.y)};
}

static void build_tree(Clipper *clipper) {
    Box all = empty_box, *boxes = clipper->boxes;
    for (uint32_t i = 0; i < clipper->count; i++)
        widen(&all, clipper->corners[i].point, clipper->corners[i].point);
    for (uint32_t i = 0; i < clipper->count; i++) {
        Point point = clipper->corners[i].point;
        uint64_t place = grid_place(point.x, all.low.x, all.high.x) |
                         grid_place(point.y, all.low.y, all.high.y) << 1;
        clipper->order[i] = place << 32 | i;
    }
    if (clipper->leaf_count > 1)
        qsort(clipper->order, clipper->count, sizeof *clipper->order, compare_keys);
    for (uint32_t i = 0; i < 2 * clipper->leaf_count; i++)
        boxes[i] = empty_box;
    for (uint32_t i = 0; i < clipper->count; i++) {
        Corner *corner = &clipper->corners[(uint32_t)clipper->order[i]];
        corner->leaf = clipper->leaf_count + i / LEAF_CORNERS;
        widen(&boxes[corner->leaf], corner->point, corner->point);
    }
    for (uint32_t i = 2 * clipper->leaf_count - 1; i > 1; i--)
        widen(&boxes[i / 2], boxes[i].low, boxes[i].high);
}

static bool box_meets(const Box *box, const Point ear[3], const Box *around) {
    if (box->low.x > around->high.x || box->high.x < around->low.x || box->low.y > around->high.y ||
        box->high.y < around->low.y)
        return false;
    for (int i = 0; i < 3; i++) {
        Point from = ear[i], to = ear[(i + 1) % 3];
        Point innermost = {to.y < from.y ? box->high.x : box->low.x,
                           to.x > from.x ? box->high.y : box->low.y};
        if (turn(from, to, innermost) < 0) return false;
    }
    return true;
}

// A point on one of the ear's own corners is where the outline touches itself, as round a hole.
static bool point_blocks(Point point, const Point ear[3]) {
    for (int i = 0; i < 3; i++)
        if (same_point(point, ear[i]) || turn(ear[i], ear[(i + 1) % 3], point) < 0) return false;
    return true;
}

static bool is_blocked(Clipper *clipper, uint32_t box, const Point ear[3], const Box *around) {
    clipper->work_left--;
    if (!clipper->boxes[box].blockers || !box_meets(&clipper->boxes[box], ear, around))
        return false;
    if (box < clipper->leaf_count)
        return is_blocked(clipper, 2 * box, ear, around) ||
               is_blocked(clipper, 2 * box + 1, ear, around);
    uint32_t first = (box - clipper->leaf_count) * LEAF_CORNERS;
    for (uint32_t i = first; i < MIN(first + LEAF_CORNERS, clipper->count); i++) {
        const Corner *corner = &clipper->corners[(uint32_t)clipper->order[i]];
        if (corner->blocks && point_blocks(corner->point, ear)) return true;
    }
    return false;
}

static bool is_needless(const Corner *corners, uint32_t index) {
    const Corner *corner = &corners[index];
    return doubles_back(corners[corner->previous].point, corner->point,
                        corners[corner->next].point);
}

static bool is_ear(Clipper *clipper, uint32_t index) {
    const Corner *corners = clipper->corners, *corner = &corners[index];
    if (is_needless(corners, index)) return true;
    if (corner->blocks) return false;
    Point ear[] = {corners[corner->previous].point, corner->point, corners[corner->next].point};
    Box around = empty_box;
    for (int i = 0; i < 3; i++)
        widen(&around, ear[i], ear[i]);
    return !is_blocked(clipper, 1, ear, &around);
}

static void set_blocking(Clipper *clipper, Corner *corner, bool blocks) {
    if (corner->blocks == blocks) return;
    corner->blocks = blocks;
    for (uint32_t box = corner->leaf; box; box /= 2)
        clipper->boxes[box].blockers += blocks ? 1 : -1;
}

static void reconsider(Clipper *clipper, uint32_t index) {
    Corner *corner = &clipper->corners[index];
    set_blocking(clipper, corner, !(turn_at(clipper->corners, index) > 0));
    if (corner->queued) return;
    corner->queued = true;
    uint32_t place = clipper->queue_start + clipper->queue_length++;
    clipper->queue[place < clipper->count ? place : place - clipper->count] = index;
}

static void clip_one(Clipper *clipper, uint32_t index) {
    Corner *corner = &clipper->corners[index];
    uint32_t *triangle = *clipper->triangles++;
    triangle[0] = corner->previous;
    triangle[1] = index;
    triangle[2] = clipper->any = corner->next;
    corner->clipped = true;
    clipper->left--;
    set_blocking(clipper, corner, false);
    clipper->corners[corner->previous].next = corner->next;
    clipper->corners[corner->next].previous = corner->previous;
    reconsider(clipper, corner->previous);
    reconsider(clipper, corner->next);
}

// Needless corners go at once: beside one, a corner cannot tell which way it turns.
static void clip(Clipper *clipper, uint32_t index) {
    clip_one(clipper, index);
    while (clipper->left > 2) {
        uint32_t after = clipper->any, before = clipper->corners[after].previous;
        if (is_needless(clipper->corners, before))
            clip_one(clipper, before);
        else if (is_needless(clipper->corners, after))
            clip_one(clipper, after);
        else
            break;
    }
}

static uint32_t take_queued(Clipper *clipper) {
    uint32_t index = clipper->queue[clipper->queue_start];
    if (++clipper->queue_start == clipper->count) clipper->queue_start = 0;
    clipper->queue_length--;
    clipper->corners[index].queued = false;
    return index;
}

static void clip_queued_ears(Clipper *clipper) {
    uint32_t resting = UINT32_MAX;
    while (clipper->queue_length && clipper->left > 2 && clipper->work_left > 0) {
        uint32_t index = take_queued(clipper);
        if (clipper->corners[index].clipped) continue;
        // Clipping every other corner makes plump triangles, where a fan would make slivers.
        if (index == resting) {
            resting = UINT32_MAX;
            reconsider(clipper, index);
        } else if (is_ear(clipper, index)) {
            clip(clipper, index);
            resting = clipper->any;
        }
    }
}

// Where no ear is left the polygon crosses itself, and some convex corner has to go.
static void clip_ears(Clipper *clipper, int work_a_corner) {
    clipper->work_left = (int64_t)clipper->count * work_a_corner;
    while (clipper->left > 2 && clipper->work_left > 0 && clipper->tries_left > 0) {
        uint32_t before = clipper->left, index = clipper->any, convex = index;
        clipper->tries_left -= before;
        for (uint32_t i = 0; i < before; i++, index = clipper->corners[index].next) {
            reconsider(clipper, index);
            if (!clipper->corners[index].blocks) convex = index;
        }
        clip_queued_ears(clipper);
        if (clipper->left == before && clipper->work_left > 0) clip(clipper, convex);
    }
}

static SweepResult sweep_the_rest(const Clipper *clipper) {
    SweepCorner *rest = memory_allocate(clipper->left, sizeof *rest);
    if (!rest) return SWEEP_OUT_OF_MEMORY;
    uint32_t index = clipper->any;
    for (uint32_t i = 0; i < clipper->left; i++, index = clipper->corners[index].next)
        rest[i] = (SweepCorner){clipper->corners[index].point, index};
    SweepResult result = polygon_sweep(rest, clipper->left, clipper->triangles);
    memory_free(rest);
    return result;
}

// False when out of memory.
static bool clip_all(Clipper *clipper) {
    build_tree(clipper);
    for (uint32_t i = 0; i < clipper->count && clipper->left > 2; i++)
        if (!clipper->corners[i].clipped && is_needless(clipper->corners, i)) clip(clipper, i);
    clipper->tries_left = (int64_t)clipper->count * TRIES + SPARE_TRIES;
    clip_ears(clipper, FIRST_WORK);
    if (clipper->left == 2) return true;
    SweepResult swept = sweep_the_rest(clipper);
    if (swept != SWEEP_CROSSED) return swept == SWEEP_DONE;
    clip_ears(clipper, SECOND_WORK);
    while (clipper->left > 2)
        clip(clipper, clipper->corners[clipper->any].next);
    return true;
}

static bool fan_if_convex(const Corner *corners, uint32_t count, uint32_t (*triangles)[3]) {
    for (uint32_t i = 0; i < count; i++)
        if (!(turn_at(corners, i) > 0)) return false;
    for (uint32_t i = 0; i + 2 < count; i++) {
        triangles[i][0] = 0;
        triangles[i][1] = i + 1;
        triangles[i][2] = i + 2;
    }
    return true;
}

void polygon_normal(const float (*positions)[3], const uint32_t *corners, uint32_t count,
                    double normal[3]) {
    const float *first = positions[corners[0]];
    double last[3] = {0}, sum[3] = {0};
    for (uint32_t i = 1; i < count; i++) {
        const float *position = positions[corners[i]];
        double x = (double)position[0] - first[0], y = (double)position[1] - first[1],
               z = (double)position[2] - first[2];
        if (i > 1) {
            sum[0] += last[1] * z - last[2] * y;
            sum[1] += last[2] * x - last[0] * z;
            sum[2] += last[0] * y - last[1] * x;
        }
        last[0] = x;
        last[1] = y;
        last[2] = z;
    }
    memcpy(normal, sum, sizeof sum);
}

bool triangulate(const float (*positions)[3], const uint32_t *corners, uint32_t count,
                 uint32_t (*triangles)[3]) {
    Clipper clipper = {.count = count, .left = count, .leaf_count = 1, .triangles = triangles};
    while ((size_t)clipper.leaf_count * LEAF_CORNERS < count)
        clipper.leaf_count *= 2;
    if (count <= SMALL_POLYGON) {
        Corner flat[SMALL_POLYGON];
        uint64_t order[SMALL_POLYGON];
        uint32_t queue[SMALL_POLYGON];
        Box boxes[2 * SMALL_POLYGON / LEAF_CORNERS];
        flatten(positions, corners, count, flat);
        if (fan_if_convex(flat, count, triangles)) return true;
        clipper.corners = flat;
        clipper.order = order;
        clipper.queue = queue;
        clipper.boxes = boxes;
        return clip_all(&clipper);
    }
    clipper.corners = memory_allocate(count, sizeof *clipper.corners);
    clipper.order = memory_allocate(count, sizeof *clipper.order);
    clipper.queue = memory_allocate(count, sizeof *clipper.queue);
    clipper.boxes = memory_allocate(clipper.leaf_count, 2 * sizeof *clipper.boxes);
    bool succeeded = clipper.corners && clipper.order && clipper.queue && clipper.boxes;
    if (succeeded) {
        flatten(positions, corners, count, clipper.corners);
        succeeded = clip_all(&clipper);
    }
    memory_free(clipper.corners);
    memory_free(clipper.order);
    memory_free(clipper.queue);
    memory_free(clipper.boxes);
    return succeeded;
}

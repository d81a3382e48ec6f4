// The tree is built a depth at a time, each node by one worker, so its shape does not depend on
// their number. A node splits its largest child, by the surface area heuristic, until it has eight.
#include "scene/collision/bvh.h"

#include "base/numbers.h"
#include "base/pool.h"
#include "base/simd.h"

#include <math.h>

// Below MAX_UNEVEN_DEPTH ranges are halved, which keeps the tree within BVH_MAX_DEPTH.
enum { BINS = 16, MAX_UNEVEN_DEPTH = 24, FEW_TRIANGLES = 2048 };

typedef struct {
    vfloat low, high; // x, y, z and an unused lane
} Box;

typedef struct {
    float low[4], high[4];
    uint32_t triangle, kinds;
} Item;

typedef struct {
    Box box;
    uint32_t first, count, kinds;
} Range;

typedef struct {
    Range whole, children[BVH_WIDTH];
    int child_count;
} Division;

typedef struct {
    Bvh *bvh;
    const BvhTriangle *triangles;
    Item *items;
    ARRAY(Division) divisions, next; // of this depth's nodes, and of the next one's
    ARRAY(Range) leaves;
    int depth;
} Builder;

static Box empty_box(void) {
    return (Box){splat_float(INFINITY), splat_float(-INFINITY)};
}

static Box join(Box a, Box b) {
    return (Box){min_float(a.low, b.low), max_float(a.high, b.high)};
}

static Box box_of(const Item *item) {
    return (Box){load_float(item->low), load_float(item->high)};
}

static float half_area(Box box) {
    vfloat size = box.high - box.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static Range measure(const Item *items, uint32_t first, uint32_t count) {
    Range range = {empty_box(), first, count, 0};
    for (uint32_t i = first; i < first + count; i++) {
        range.box = join(range.box, box_of(&items[i]));
        range.kinds |= items[i].kinds;
    }
    return range;
}

static vint bins_of(const Item *item, vfloat start, vfloat scale) {
    Box box = box_of(item);
    return to_int(clamp_float((box.low + box.high - start) * scale, 0, BINS - 1));
}

static float cost_of(Box box, uint32_t count) {
    return half_area(box) * (float)divide_up(count, BVH_WIDTH);
}

// Puts the items of one side first, and returns their number: 0 if no plane parts them.
static uint32_t partition(Item *items, uint32_t count) {
    Box middles = empty_box(), boxes[3][BINS];
    for (uint32_t i = 0; i < count; i++) {
        vfloat twice = load_float(items[i].low) + load_float(items[i].high);
        middles = join(middles, (Box){twice, twice});
    }
    vfloat scale = (float)BINS / max_float(middles.high - middles.low, splat_float(1e-30F));
    uint32_t counts[3][BINS] = {0};
    for (int i = 0; i < 3 * BINS; i++)
        boxes[i / BINS][i % BINS] = empty_box();
    for (uint32_t i = 0; i < count; i++) {
        vint bins = bins_of(&items[i], middles.low, scale);
        for (int axis = 0; axis < 3; axis++) {
            boxes[axis][bins[axis]] = join(boxes[axis][bins[axis]], box_of(&items[i]));
            counts[axis][bins[axis]]++;
        }
    }
    float least = INFINITY;
    int best_axis = 0, best_bin = 0;
    for (int axis = 0; axis < 3; axis++) {
        float cost_above[BINS];
        Box box = empty_box();
        uint32_t above = 0, below = 0;
        for (int bin = BINS - 1; bin > 0; bin--) {
            box = join(box, boxes[axis][bin]);
            above += counts[axis][bin];
            cost_above[bin] = cost_of(box, above);
        }
        box = empty_box();
        for (int bin = 1; bin < BINS; bin++) {
            box = join(box, boxes[axis][bin - 1]);
            below += counts[axis][bin - 1];
            float cost = cost_of(box, below) + cost_above[bin];
            if (below == 0 || below == count || !(cost < least)) continue;
            least = cost;
            best_axis = axis;
            best_bin = bin;
        }
    }
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        Item item = items[i];
        items[i] = items[before];
        items[before] = item;
        before += bins_of(&item, middles.low, scale)[best_axis] < best_bin;
    }
    return before;
}

static void divide(void *context, size_t index, int worker) {
    (void)worker;
    Builder *builder = context;
    Division *division = &builder->divisions.items[index];
    bool evenly = builder->depth >= MAX_UNEVEN_DEPTH;
    division->children[0] = division->whole;
    for (division->child_count = 1; division->child_count < BVH_WIDTH; division->child_count++) {
        Range *largest = NULL;
        for (int i = 0; i < division->child_count; i++) {
            Range *child = &division->children[i];
            if (child->count <= BVH_WIDTH) continue;
            if (!largest || (evenly ? child->count > largest->count
                                    : half_area(child->box) > half_area(largest->box)))
                largest = child;
        }
        if (!largest) return;
        uint32_t first = largest->first, count = largest->count;
        uint32_t before = evenly ? 0 : partition(builder->items + first, count);
        if (before == 0) before = count / 2;
        *largest = measure(builder->items, first, before);
        division->children[division->child_count] =
            measure(builder->items, first + before, count - before);
    }
}

// Adds this depth's nodes, and lists their children.
static bool add_nodes(Builder *builder) {
    Bvh *bvh = builder->bvh;
    size_t next_depth = bvh->nodes.count + builder->divisions.count;
    builder->next.count = 0;
    for (size_t i = 0; i < builder->divisions.count; i++) {
        const Division *division = &builder->divisions.items[i];
        BvhNode node = {0};
        for (int slot = 0; slot < division->child_count; slot++) {
            Range child = division->children[slot];
            for (int axis = 0; axis < 3; axis++) {
                node.bounds[0][axis][slot] = child.box.low[axis];
                node.bounds[1][axis][slot] = child.box.high[axis];
            }
            node.kinds[slot] = child.kinds;
            bool is_leaf = child.count <= BVH_WIDTH;
            node.children[slot] = (uint32_t)(is_leaf ? BVH_LEAF + builder->leaves.count
                                                     : next_depth + builder->next.count);
            if (!(is_leaf ? array_push(&builder->leaves, child)
                          : array_push(&builder->next, (Division){.whole = child})))
                return false;
        }
        if (!array_push(&bvh->nodes, node)) return false;
    }
    return true;
}

static void fill_leaf(void *context, size_t index, int worker) {
    (void)worker;
    Builder *builder = context;
    Range range = builder->leaves.items[index];
    BvhLeaf *leaf = &builder->bvh->leaves.items[index];
    *leaf = (BvhLeaf){0};
    for (uint32_t slot = 0; slot < range.count; slot++) {
        const BvhTriangle *from = &builder->triangles[builder->items[range.first + slot].triangle];
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                leaf->corners[corner][axis][slot] = from->corners[corner][axis];
        leaf->ids[slot] = from->id;
        leaf->kinds[slot] = from->kinds;
    }
}

static uint32_t list_items(Item *items, const BvhTriangle *triangles, size_t count) {
    uint32_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        Item item = {.triangle = (uint32_t)i, .kinds = triangles[i].kinds};
        bool finite = true;
        for (int axis = 0; axis < 3; axis++) {
            float a = triangles[i].corners[0][axis], b = triangles[i].corners[1][axis];
            float c = triangles[i].corners[2][axis];
            item.low[axis] = MIN(MIN(a, b), c);
            item.high[axis] = MAX(MAX(a, b), c);
            finite = finite && isfinite(a) && isfinite(b) && isfinite(c);
        }
        if (finite) items[listed++] = item;
    }
    return listed;
}

static void run_jobs(Builder *builder, size_t count, PoolJob *job, bool in_place) {
    if (!in_place) pool_run(count, job, builder);
    for (size_t i = 0; in_place && i < count; i++)
        job(builder, i, 0);
}

static bool build(Builder *builder, size_t count) {
    Bvh *bvh = builder->bvh;
    Range all = measure(builder->items, 0, list_items(builder->items, builder->triangles, count));
    if (all.count == 0) return true;
    memcpy(bvh->bounds[0], &all.box.low, sizeof bvh->bounds[0]);
    memcpy(bvh->bounds[1], &all.box.high, sizeof bvh->bounds[1]);
    if (!array_push(&builder->divisions, (Division){.whole = all})) return false;
    for (; builder->divisions.count; builder->depth++) {
        run_jobs(builder, builder->divisions.count, divide, count < FEW_TRIANGLES);
        if (!add_nodes(builder)) return false;
        __auto_type done = builder->divisions;
        builder->divisions = builder->next;
        builder->next = done;
    }
    if (!array_reserve(&bvh->leaves, builder->leaves.count)) return false;
    bvh->leaves.count = builder->leaves.count;
    run_jobs(builder, bvh->leaves.count, fill_leaf, count < FEW_TRIANGLES);
    return true;
}

bool bvh_build(Bvh *bvh, const BvhTriangle *triangles, size_t count, Error *error) {
    *bvh = (Bvh){0};
    if (count > BVH_MAX_TRIANGLES)
        return fail(error, "%zu triangles are more than the limit of %d", count, BVH_MAX_TRIANGLES);
    Builder builder = {bvh, triangles, .items = memory_allocate(count, sizeof(Item))};
    bool built = builder.items && build(&builder, count);
    memory_free(builder.items);
    array_free(&builder.divisions);
    array_free(&builder.next);
    array_free(&builder.leaves);
    if (!built) bvh_free(bvh);
    return built || fail_memory(error);
}

void bvh_free(Bvh *bvh) {
    array_free(&bvh->nodes);
    array_free(&bvh->leaves);
    *bvh = (Bvh){0};
}

bool bvh_find_nearest(const Bvh *bvh, const BvhRay *ray, BvhHit *hit) {
    return KERNEL_FOR_CPU(bvh_find_nearest)(bvh, ray, hit);
}

bool bvh_hits_any(const Bvh *bvh, const BvhRay *ray) {
    const BvhLeaf *blocker = NULL;
    return KERNEL_FOR_CPU(bvh_hits_any)(bvh, ray, &blocker);
}

bool bvh_visit_box(const Bvh *bvh, const float low[3], const float high[3], uint32_t kinds,
                   BvhVisitor *visit, void *context) {
    return KERNEL_FOR_CPU(bvh_visit_box)(bvh, low, high, kinds, visit, context);
}

bool bvh_visit_sweep(const Bvh *bvh, const BvhRay *ray, const float half_size[3], BvhVisitor *visit,
                     void *context) {
    return KERNEL_FOR_CPU(bvh_visit_sweep)(bvh, ray, half_size, visit, context);
}

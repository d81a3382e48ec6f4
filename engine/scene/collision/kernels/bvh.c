// A lane is a child of a node, or a triangle of a leaf. Triangles are sheared into the ray's axes,
// where two that share an edge work out the same number for it, with opposite signs.
#define AT_MOST_8_LANES
#include "scene/collision/bvh.h"

#include "base/numbers.h"
#include "base/simd.h"

#include <math.h>

enum { STACK_SIZE = BVH_MAX_DEPTH * (BVH_WIDTH - 1) + 1 };

#define EACH_AXIS(axis) _Pragma("GCC unroll 3") for (int axis = 0; axis < 3; axis++)
#define EACH_VECTOR(first) for (int first = 0; first < BVH_WIDTH; first += LANES)

// A ray, or a box that moves, made ready for boxes.
typedef struct {
    float entry_origin[3], exit_origin[3], inverse[3];
    int entry_side[3];
    uint32_t kinds;
} Probe;

// A ray made ready for triangles. It runs mostly along the last of `axes`.
typedef struct {
    int axes[3];
    float origin[3], slopes[3];
} Shear;

typedef struct {
    uint32_t child;
    float distance;
} Pending;

INLINE Probe make_probe(const Bvh *bvh, const BvhRay *ray, const float half_size[3]) {
    Probe probe = {.kinds = ray->kinds};
    // The margin covers what rounding does, both here and to the sheared corners.
    float reach = 0x1p-60F;
    EACH_AXIS(axis) {
        float farthest = MAX(-bvh->bounds[0][axis], bvh->bounds[1][axis]);
        reach = MAX(farthest + fabsf(ray->origin[axis]) + half_size[axis], reach);
    }
    EACH_AXIS(axis) {
        float step = ray->direction[axis];
        float margin = copysignf(half_size[axis] + reach * 0x1p-20F, step);
        probe.inverse[axis] = copysignf(1 / MAX(fabsf(step), 0x1p-100F), step);
        probe.entry_side[axis] = signbit(step) != 0;
        probe.entry_origin[axis] = ray->origin[axis] + margin;
        probe.exit_origin[axis] = ray->origin[axis] - margin;
    }
    return probe;
}

INLINE uint32_t having_kinds(const uint32_t *own, uint32_t wanted) {
    return mask_bits((load_uint(own) & wanted) != 0);
}

// A bit for each box that is met, and the distances to them.
INLINE uint32_t probe_boxes(const Probe *probe, const float bounds[2][3][BVH_WIDTH],
                            const uint32_t *kinds, float limit, float *distances) {
    uint32_t met = 0;
    EACH_VECTOR(first) {
        vfloat entry = {0}, exit = splat_float(limit);
        EACH_AXIS(axis) {
            int side = probe->entry_side[axis];
            vfloat in = load_float(bounds[side][axis] + first) - probe->entry_origin[axis];
            vfloat out = load_float(bounds[!side][axis] + first) - probe->exit_origin[axis];
            entry = max_float(entry, in * probe->inverse[axis]);
            exit = min_float(exit, out * probe->inverse[axis]);
        }
        store_float(distances + first, entry);
        met |= (mask_bits(entry <= exit) & having_kinds(kinds + first, probe->kinds)) << first;
    }
    return met;
}

// Goes down to the next leaf that is met, or returns NULL.
INLINE const BvhLeaf *next_leaf(const Bvh *bvh, const Probe *probe, float limit, Pending *stack,
                                int *size, bool nearest_first) {
    while (*size) {
        Pending top = stack[--*size];
        if (top.distance > limit) continue;
        if (top.child & BVH_LEAF) return &bvh->leaves.items[top.child - BVH_LEAF];
        const BvhNode *node = &bvh->nodes.items[top.child];
        float distances[BVH_WIDTH];
        int base = *size;
        EACH_BIT(slot, probe_boxes(probe, node->bounds, node->kinds, limit, distances)) {
            int place = (*size)++;
            for (; nearest_first && place > base && stack[place - 1].distance < distances[slot];
                 place--)
                stack[place] = stack[place - 1];
            stack[place] = (Pending){node->children[slot], distances[slot]};
        }
    }
    return NULL;
}

INLINE Shear make_shear(const BvhRay *ray) {
    const float *direction = ray->direction;
    int along = fabsf(direction[1]) > fabsf(direction[0]);
    if (fabsf(direction[2]) > fabsf(direction[along])) along = 2;
    Shear shear = {.axes = {(along + 1) % 3, (along + 2) % 3, along}};
    EACH_AXIS(i) {
        shear.origin[i] = ray->origin[shear.axes[i]];
        shear.slopes[i] = (i == 2 ? 1 : direction[shear.axes[i]]) / direction[along];
    }
    return shear;
}

INLINE void shear_corners(const BvhLeaf *leaf, int first, const Shear *shear, vfloat x[3],
                          vfloat y[3], vfloat z[3]) {
    EACH_AXIS(corner) {
        const float(*place)[BVH_WIDTH] = leaf->corners[corner];
        z[corner] = load_float(place[shear->axes[2]] + first) - shear->origin[2];
        x[corner] = load_float(place[shear->axes[0]] + first) - shear->origin[0] -
                    shear->slopes[0] * z[corner];
        y[corner] = load_float(place[shear->axes[1]] + first) - shear->origin[1] -
                    shear->slopes[1] * z[corner];
    }
}

INLINE vfloat least_of(const vfloat values[3]) {
    return min_float(min_float(values[0], values[1]), values[2]);
}

INLINE vfloat most_of(const vfloat values[3]) {
    return max_float(max_float(values[0], values[1]), values[2]);
}

// Gives the lanes in which 0, 0 is in the triangle.
INLINE vint weigh_corners(const vfloat x[3], const vfloat y[3], vfloat weights[3]) {
    EACH_AXIS(corner) {
        int next = (corner + 1) % 3, last = (corner + 2) % 3;
        weights[corner] = x[next] * y[last] - y[next] * x[last];
    }
    return (least_of(weights) >= 0) | (most_of(weights) <= 0);
}

// Edge on, all the weights are 0 and this is NaN.
INLINE vfloat depth_at(const vfloat weights[3], const vfloat z[3]) {
    return (weights[0] * z[0] + weights[1] * z[1] + weights[2] * z[2]) /
           (weights[0] + weights[1] + weights[2]);
}

INLINE bool must_ask(const BvhRay *ray, uint32_t kinds) {
    return ray->accept && !(kinds & ray->sure_kinds);
}

// A bit for each triangle that is hit. `found` gets the distances, and then the corners' weights
// before they are divided by their sum.
INLINE uint32_t hit_triangles(const BvhLeaf *leaf, const Shear *shear, uint32_t kinds, float limit,
                              float found[4][BVH_WIDTH]) {
    uint32_t hits = 0;
    EACH_VECTOR(first) {
        vfloat x[3], y[3], z[3], weights[3];
        shear_corners(leaf, first, shear, x, y, z);
        uint32_t crossed =
            mask_bits(weigh_corners(x, y, weights)) & having_kinds(leaf->kinds + first, kinds);
        if (!crossed) continue;
        vfloat distance = depth_at(weights, z) * shear->slopes[2];
        store_float(found[0] + first, distance);
        EACH_AXIS(corner) store_float(found[1 + corner] + first, weights[corner]);
        hits |= (crossed & mask_bits((distance >= 0) & (distance <= limit))) << first;
    }
    return hits;
}

// Unless the nearest is wanted any hit ends it, and `blocker` gets the leaf that it was in.
INLINE bool cast(const Bvh *bvh, const BvhRay *ray, Shear shear, bool wants_nearest,
                 BvhHit *nearest, const BvhLeaf **blocker) {
    Probe probe = make_probe(bvh, ray, (const float[3]){0});
    Pending stack[STACK_SIZE];
    stack[0] = (Pending){0};
    int size = bvh->nodes.count > 0;
    float limit = ray->limit, found[4][BVH_WIDTH];
    bool any = false;
    for (const BvhLeaf *leaf; (leaf = next_leaf(bvh, &probe, limit, stack, &size, wants_nearest));)
        EACH_BIT(slot, hit_triangles(leaf, &shear, ray->kinds, limit, found)) {
            bool asks = must_ask(ray, leaf->kinds[slot]);
            if (!wants_nearest && !asks) {
                *blocker = leaf;
                return true;
            }
            float distance = found[0][slot];
            if (distance > limit) continue;
            if (any && distance == limit && leaf->ids[slot] >= nearest->triangle.id) continue;
            BvhHit hit = {.distance = fabsf(distance), .triangle = bvh_leaf_triangle(leaf, slot)};
            float sum = found[1][slot] + found[2][slot] + found[3][slot];
            EACH_AXIS(corner) hit.weights[corner] = found[1 + corner][slot] / sum;
            if (asks && !ray->accept(ray->context, &hit)) continue;
            if (!wants_nearest) return true;
            *nearest = hit;
            limit = distance;
            any = true;
        }
    return any;
}

bool KERNEL(bvh_find_nearest)(const Bvh *bvh, const BvhRay *ray, BvhHit *hit) {
    return cast(bvh, ray, make_shear(ray), true, hit, NULL);
}

bool KERNEL(bvh_hits_any)(const Bvh *bvh, const BvhRay *ray, const BvhLeaf **blocker) {
    Shear shear = make_shear(ray);
    float found[4][BVH_WIDTH];
    if (*blocker) {
        EACH_BIT(slot, hit_triangles(*blocker, &shear, ray->kinds, ray->limit, found)) {
            if (!must_ask(ray, (*blocker)->kinds[slot])) return true;
        }
    }
    *blocker = NULL;
    return cast(bvh, ray, shear, false, NULL, blocker);
}

// A beam's origins, sheared as the triangles are. Here a lane is a ray.
typedef struct {
    vfloat x[BVH_BEAM_RAYS / LANES], y[BVH_BEAM_RAYS / LANES], z[BVH_BEAM_RAYS / LANES];
    int vectors;
    float half_width, half_height, half_length, per_depth;
} ShearedBeam;

INLINE float highest_of(vfloat values) {
    float highest = values[0];
    EACH_LANE(lane) highest = MAX(values[lane], highest);
    return highest;
}

INLINE void shear_beam(const BvhBeam *beam, const Shear *shear, ShearedBeam *sheared) {
    vfloat width = {0}, height = {0};
    sheared->vectors = (int)divide_up(beam->count, LANES);
    for (ptrdiff_t i = 0; i < sheared->vectors; i++) {
        vfloat z = sheared->z[i] = load_float(beam->offsets[shear->axes[2]] + i * LANES);
        sheared->x[i] =
            load_float(beam->offsets[shear->axes[0]] + i * LANES) - shear->slopes[0] * z;
        sheared->y[i] =
            load_float(beam->offsets[shear->axes[1]] + i * LANES) - shear->slopes[1] * z;
        width = max_float(width, abs_float(sheared->x[i]));
        height = max_float(height, abs_float(sheared->y[i]));
    }
    sheared->half_width = highest_of(width);
    sheared->half_height = highest_of(height);
    sheared->per_depth = shear->slopes[2];
    sheared->half_length =
        beam->half_size[shear->axes[2]] * fabsf(shear->slopes[2]) * (1 + 0x1p-19F);
}

static vint ask_for_lanes(const BvhRay *ray, const BvhLeaf *leaf, uint32_t slot, vint lanes,
                          vfloat distances, const vfloat weights[3]) {
    BvhHit hit = {.triangle = bvh_leaf_triangle(leaf, slot)};
    vfloat sum = weights[0] + weights[1] + weights[2];
    EACH_BIT(lane, mask_bits(lanes)) {
        hit.distance = distances[lane];
        EACH_AXIS(corner) hit.weights[corner] = weights[corner][lane] / sum[lane];
        if (!ray->accept(ray->context, &hit)) lanes[lane] = 0;
    }
    return lanes;
}

// `corners` are the leaf's, sheared.
INLINE void hit_with_beam(const BvhRay *ray, const ShearedBeam *beam, const BvhLeaf *leaf,
                          uint32_t slot, float corners[3][3][BVH_WIDTH], BvhBeamHits *hits) {
    bool asks = must_ask(ray, leaf->kinds[slot]);
    for (ptrdiff_t i = 0; i < beam->vectors; i++) {
        vfloat x[3], y[3], z[3], weights[3];
        EACH_AXIS(corner) {
            x[corner] = corners[0][corner][slot] - beam->x[i];
            y[corner] = corners[1][corner][slot] - beam->y[i];
            z[corner] = splat_float(corners[2][corner][slot]);
        }
        vint inside = weigh_corners(x, y, weights);
        if (!any_lane(inside)) continue;
        vfloat distance = (depth_at(weights, z) - beam->z[i]) * beam->per_depth;
        vfloat before = load_float(hits->distances + i * LANES);
        inside &= (distance >= 0) & (distance < before);
        if (asks) inside = ask_for_lanes(ray, leaf, slot, inside, distance, weights);
        uint32_t *ids = hits->ids + i * LANES, *kinds = hits->kinds + i * LANES;
        store_float(hits->distances + i * LANES, select_float(inside, distance, before));
        store_uint(ids, select_uint(inside, splat_uint(leaf->ids[slot]), load_uint(ids)));
        store_uint(kinds, select_uint(inside, splat_uint(leaf->kinds[slot]), load_uint(kinds)));
    }
}

// The lanes whose triangles may touch the rectangle round the beam. A ray hits only where its three
// weights agree in sign, which none can if one is below 0 all over that, and another above.
INLINE vint may_touch(const ShearedBeam *beam, const vfloat x[3], const vfloat y[3]) {
    vfloat left = least_of(x), right = most_of(x), top = least_of(y), bottom = most_of(y);
    vfloat rounding = (max_float(-left, right) + beam->half_width) *
                      (max_float(-top, bottom) + beam->half_height) * 0x1p-19F;
    vfloat weights[3], lowest[3], highest[3];
    weigh_corners(x, y, weights);
    EACH_AXIS(corner) {
        int next = (corner + 1) % 3, last = (corner + 2) % 3;
        vfloat spread = abs_float(y[last] - y[next]) * beam->half_width +
                        abs_float(x[last] - x[next]) * beam->half_height + rounding;
        lowest[corner] = weights[corner] - spread;
        highest[corner] = weights[corner] + spread;
    }
    return (left <= beam->half_width) & (right >= -beam->half_width) & (top <= beam->half_height) &
           (bottom >= -beam->half_height) & ((least_of(highest) >= 0) | (most_of(lowest) <= 0));
}

// A bit for each triangle that may be in the beam, before `limit`.
INLINE uint32_t shear_leaf(const BvhLeaf *leaf, const Shear *shear, const ShearedBeam *beam,
                           uint32_t kinds, float limit, float corners[3][3][BVH_WIDTH]) {
    uint32_t near = 0;
    EACH_VECTOR(first) {
        vfloat sheared[3][3], distances[3];
        shear_corners(leaf, first, shear, sheared[0], sheared[1], sheared[2]);
        EACH_AXIS(corner) {
            EACH_AXIS(axis) store_float(corners[axis][corner] + first, sheared[axis][corner]);
            distances[corner] = sheared[2][corner] * beam->per_depth;
        }
        vint touches = may_touch(beam, sheared[0], sheared[1]) &
                       (most_of(distances) >= -beam->half_length) &
                       (least_of(distances) <= (limit + beam->half_length) * (1 + 0x1p-19F));
        near |= (mask_bits(touches) & having_kinds(leaf->kinds + first, kinds)) << first;
    }
    return near;
}

void KERNEL(bvh_cast_beam)(const Bvh *bvh, const BvhRay *ray, const BvhBeam *beam,
                           BvhBeamHits *hits) {
    Probe probe = make_probe(bvh, ray, beam->half_size);
    Shear shear = make_shear(ray);
    ShearedBeam sheared;
    shear_beam(beam, &shear, &sheared);
    float limit = ray->limit, corners[3][3][BVH_WIDTH];
    for (ptrdiff_t i = 0; i < sheared.vectors; i++) {
        store_float(hits->distances + i * LANES, splat_float(limit));
        store_uint(hits->ids + i * LANES, (vuint){0});
        store_uint(hits->kinds + i * LANES, (vuint){0});
    }
    Pending stack[STACK_SIZE];
    stack[0] = (Pending){0};
    int size = bvh->nodes.count > 0;
    for (const BvhLeaf *leaf; (leaf = next_leaf(bvh, &probe, limit, stack, &size, true));) {
        uint32_t near = shear_leaf(leaf, &shear, &sheared, ray->kinds, limit, corners);
        if (!near) continue;
        EACH_BIT(slot, near) hit_with_beam(ray, &sheared, leaf, slot, corners, hits);
        vfloat farthest = {0};
        for (ptrdiff_t i = 0; i < sheared.vectors; i++)
            farthest = max_float(farthest, load_float(hits->distances + i * LANES));
        limit = highest_of(farthest);
    }
}

INLINE void bound_triangles(const BvhLeaf *leaf, float bounds[2][3][BVH_WIDTH]) {
    EACH_VECTOR(first) {
        EACH_AXIS(axis) {
            vfloat values[3];
            EACH_AXIS(corner) values[corner] = load_float(leaf->corners[corner][axis] + first);
            store_float(bounds[0][axis] + first, least_of(values));
            store_float(bounds[1][axis] + first, most_of(values));
        }
    }
}

bool KERNEL(bvh_visit_sweep)(const Bvh *bvh, const BvhRay *ray, const float half_size[3],
                             BvhVisitor *visit, void *context) {
    Probe probe = make_probe(bvh, ray, half_size);
    Pending stack[STACK_SIZE];
    stack[0] = (Pending){0};
    int size = bvh->nodes.count > 0;
    for (const BvhLeaf *leaf; (leaf = next_leaf(bvh, &probe, ray->limit, stack, &size, true));) {
        float bounds[2][3][BVH_WIDTH], distances[BVH_WIDTH];
        bound_triangles(leaf, bounds);
        EACH_BIT(slot, probe_boxes(&probe, bounds, leaf->kinds, ray->limit, distances)) {
            BvhTriangle triangle = bvh_leaf_triangle(leaf, slot);
            if (distances[slot] <= ray->limit && !visit(context, &triangle)) return false;
        }
    }
    return true;
}

INLINE uint32_t touch_boxes(const float bounds[2][3][BVH_WIDTH], const uint32_t *own_kinds,
                            const float low[3], const float high[3], uint32_t kinds) {
    uint32_t touched = 0;
    EACH_VECTOR(first) {
        vint touches = (load_uint(own_kinds + first) & kinds) != 0;
        EACH_AXIS(axis) {
            touches &= (load_float(bounds[0][axis] + first) <= high[axis]) &
                       (load_float(bounds[1][axis] + first) >= low[axis]);
        }
        touched |= mask_bits(touches) << first;
    }
    return touched;
}

bool KERNEL(bvh_visit_box)(const Bvh *bvh, const float low[3], const float high[3], uint32_t kinds,
                           BvhVisitor *visit, void *context) {
    uint32_t stack[STACK_SIZE];
    stack[0] = 0;
    for (int size = bvh->nodes.count > 0; size;) {
        uint32_t child = stack[--size];
        if (!(child & BVH_LEAF)) {
            const BvhNode *node = &bvh->nodes.items[child];
            EACH_BIT(slot, touch_boxes(node->bounds, node->kinds, low, high, kinds)) {
                stack[size++] = node->children[slot];
            }
            continue;
        }
        const BvhLeaf *leaf = &bvh->leaves.items[child - BVH_LEAF];
        float bounds[2][3][BVH_WIDTH];
        bound_triangles(leaf, bounds);
        EACH_BIT(slot, touch_boxes(bounds, leaf->kinds, low, high, kinds)) {
            BvhTriangle triangle = bvh_leaf_triangle(leaf, slot);
            if (!visit(context, &triangle)) return false;
        }
    }
    return true;
}

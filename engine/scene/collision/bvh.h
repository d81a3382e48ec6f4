// A bounding-volume tree over triangles, for rays and boxes. It is eight wide, so that a vector
// tests a node's boxes or a leaf's triangles at once. No ray slips between triangles that share an
// edge's two corners. Any thread may ask a built tree, and asking allocates nothing.
#pragma once

#include "base/array.h"
#include "base/isa.h"

enum { BVH_WIDTH = 8, BVH_MAX_TRIANGLES = 1 << 28, BVH_MAX_DEPTH = 40 };
#define BVH_ALL_KINDS UINT32_MAX
#define BVH_LEAF 0x80000000U

typedef struct {
    float corners[3][3];
    uint32_t id;    // the caller's own, which queries hand back
    uint32_t kinds; // the caller's own bits: a query sees it if they have one in common
} BvhTriangle;

typedef struct {
    float bounds[2][3][BVH_WIDTH];
    uint32_t children[BVH_WIDTH]; // a node's index, or BVH_LEAF plus a leaf's
    uint32_t kinds[BVH_WIDTH];    // of all that is in the child; 0 where there is no child
} BvhNode;

typedef struct {
    float corners[3][3][BVH_WIDTH];
    uint32_t ids[BVH_WIDTH], kinds[BVH_WIDTH];
} BvhLeaf;

// A zeroed one is empty.
typedef struct {
    ARRAY(BvhNode) nodes; // the first is the root
    ARRAY(BvhLeaf) leaves;
    float bounds[2][3];
} Bvh;

typedef struct {
    float distance;   // in lengths of the ray's direction
    float weights[3]; // of the triangle's corners
    BvhTriangle triangle;
} BvhHit;

// Its points are origin + distance * direction, for distances from 0 to `limit`, both included.
// It meets triangles from either side.
typedef struct {
    float origin[3], direction[3], limit;
    uint32_t kinds;
    bool (*accept)(void *context, const BvhHit *hit); // or NULL; false lets the ray through
    void *context;
    uint32_t sure_kinds; // triangles with one of these are hit without asking `accept`
} BvhRay;

enum { BVH_BEAM_RAYS = 64 };

// Parallel rays that start near each other, and so share one walk of the tree.
typedef struct {
    int count;
    float half_size[3];              // of a box round the origins
    float offsets[3][BVH_BEAM_RAYS]; // from its middle; those past the count repeat one before
} BvhBeam;

// Where a ray meets nothing, its kinds are 0 and its distance is the limit.
typedef struct {
    float distances[BVH_BEAM_RAYS];
    uint32_t ids[BVH_BEAM_RAYS], kinds[BVH_BEAM_RAYS];
} BvhBeamHits;

// Copies the triangles, but for those with a corner that is not finite. Main thread only, as it
// uses the workers. On failure the tree is empty.
bool bvh_build(Bvh *bvh, const BvhTriangle *triangles, size_t count, Error *error);
void bvh_free(Bvh *bvh);

// Of hits at one distance, the lowest id wins.
bool bvh_find_nearest(const Bvh *bvh, const BvhRay *ray, BvhHit *hit);
bool bvh_hits_any(const Bvh *bvh, const BvhRay *ray);

// Returns whether to go on.
typedef bool BvhVisitor(void *context, const BvhTriangle *triangle);

// Visits each triangle whose bounds touch the box. False if the visitor stopped it.
bool bvh_visit_box(const Bvh *bvh, const float low[3], const float high[3], uint32_t kinds,
                   BvhVisitor *visit, void *context);
// The same for a box whose middle goes along the ray, roughly from near to far, and with a margin
// for rounding. The visitor may lower the ray's limit. The ray's `accept` is not used.
bool bvh_visit_sweep(const Bvh *bvh, const BvhRay *ray, const float half_size[3], BvhVisitor *visit,
                     void *context);

KERNEL_DECLARE(bool, bvh_find_nearest, (const Bvh *bvh, const BvhRay *ray, BvhHit *hit));
// `blocker` starts as NULL, and remembers what stopped a ray, to be tried first for the next one.
KERNEL_DECLARE(bool, bvh_hits_any, (const Bvh *bvh, const BvhRay *ray, const BvhLeaf **blocker));
// The nearest hits of a beam whose middle goes along the ray.
KERNEL_DECLARE(void, bvh_cast_beam,
               (const Bvh *bvh, const BvhRay *ray, const BvhBeam *beam, BvhBeamHits *hits));
KERNEL_DECLARE(bool, bvh_visit_box,
               (const Bvh *bvh, const float low[3], const float high[3], uint32_t kinds,
                BvhVisitor *visit, void *context));
KERNEL_DECLARE(bool, bvh_visit_sweep,
               (const Bvh *bvh, const BvhRay *ray, const float half_size[3], BvhVisitor *visit,
                void *context));

static inline BvhTriangle bvh_leaf_triangle(const BvhLeaf *leaf, uint32_t slot) {
    BvhTriangle triangle = {.id = leaf->ids[slot], .kinds = leaf->kinds[slot]};
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++)
            triangle.corners[corner][axis] = leaf->corners[corner][axis][slot];
    return triangle;
}

// Faces are sorted along a Morton curve, and the list is cut where the curve jumps farthest.
#include "scene/mesh/face_order.h"

#include "base/pool.h"
#include "base/sort.h"

enum {
    CELL_BITS = 10, // for each axis
    CURVE_BITS = 3 * CELL_BITS,
    MATERIAL_BITS = 16,
    FACES_PER_JOB = 16384
};

typedef struct {
    const Mesh *mesh;
    const Shape *shape;
    FaceOrder *order;
    uint64_t *keys; // kind, material, place on the curve
    uint32_t count;
} Sort;

// x, y, z and a spare.
typedef float Place __attribute__((vector_size(16)));
typedef int32_t Cell __attribute__((vector_size(16)));

static Place place_of(const float point[3]) {
    return (Place){point[0], point[1], point[2], 0};
}

// Interleaves the bits of the cell's x, y and z.
static uint32_t place_on_curve(Place place) {
    const float last = (1 << CELL_BITS) - 1;
    Cell within = place < last;
    place = (Place)(((Cell)place & within & (place > 0)) | ((Cell)((Place){0} + last) & ~within));
    Cell bits = __builtin_convertvector(place, Cell);
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    bits = (bits | bits << 2) & 0x09249249;
    return (uint32_t)(bits[0] | bits[1] << 1 | bits[2] << 2);
}

static void make_keys(void *context, size_t job, int worker) {
    (void)worker;
    const Sort *sort = context;
    const Mesh *mesh = sort->mesh;
    Place center = place_of(sort->shape->center), extent = place_of(sort->shape->extent);
    float scale = (1 << (CELL_BITS - 1)) / MAX(MAX(extent[0], extent[1]), extent[2]);
    for (uint32_t face = job * FACES_PER_JOB; face < MIN((job + 1) * FACES_PER_JOB, sort->count);
         face++) {
        uint32_t start = face_start(mesh, face), size = face_size(mesh, face);
        uint64_t key = (uint64_t)face_kind(mesh, face) << MATERIAL_BITS |
                       (mesh->face_materials && mesh->face_count ? mesh->face_materials[face] : 0);
        key <<= CURVE_BITS;
        if (size) {
            Place first = place_of(mesh->positions[corner_vertex(mesh, start)]);
            Place across = place_of(mesh->positions[corner_vertex(mesh, start + size / 2)]);
            key |= place_on_curve(((first + across) / 2 - center + extent) * scale);
        }
        sort->keys[face] = key;
        sort->order->faces[face] = face;
    }
}

// A mesh that fits one cluster keeps its order.
static bool sort_by_key(Sort *sort) {
    Keyed faces = {sort->keys, sort->order->faces};
    Keyed spare = {memory_allocate(sort->count, sizeof *spare.keys),
                   memory_allocate(sort->count, sizeof *spare.values)};
    bool succeeded = spare.keys && spare.values;
    if (succeeded)
        sort_keyed(&faces, &spare, sort->count,
                   UINT64_MAX << (sort->count <= CLUSTER_TRIANGLES ? CURVE_BITS : 0));
    sort->keys = faces.keys;
    sort->order->faces = faces.values;
    memory_free(spare.keys);
    memory_free(spare.values);
    return succeeded;
}

// At the highest bit in which the keys differ, or else in the middle.
static uint32_t find_cut(const Sort *sort, uint32_t first, uint32_t end) {
    uint64_t differing = sort->keys[first] ^ sort->keys[end - 1];
    if (!differing) return first + (end - first) / 2;
    uint64_t bit = 1ULL << (63 - __builtin_clzll(differing));
    uint32_t low = first, high = end - 1; // the bit is clear at one and set at the other
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(sort->keys[middle] & bit ? &high : &low) = middle;
    }
    return high;
}

// Each level drops a bit of the keys or halves the range, so it nests under a hundred deep.
// NOLINTNEXTLINE(misc-no-recursion)
static bool cut_into_runs(const Sort *sort, uint32_t first, uint32_t end) {
    FaceOrder *order = sort->order;
    bool alike = !((sort->keys[first] ^ sort->keys[end - 1]) >> CURVE_BITS);
    size_t triangles = 0;
    for (uint32_t i = first; i < end && end - first <= CLUSTER_TRIANGLES; i++)
        triangles += face_triangle_count(sort->mesh, order->faces[i]);
    if (end - first > 1 &&
        (!alike || end - first > CLUSTER_TRIANGLES || triangles > CLUSTER_TRIANGLES)) {
        uint32_t cut = find_cut(sort, first, end);
        return cut_into_runs(sort, first, cut) && cut_into_runs(sort, cut, end);
    }
    if (!triangles) return true;
    FaceRun run = {first, end, (uint32_t)triangles, order->cluster_count, order->group_count};
    order->cluster_count += divide_up(triangles, CLUSTER_TRIANGLES);
    order->group_count += divide_up(triangles, GROUP);
    return array_push(&order->runs, run);
}

bool face_order_make(FaceOrder *order, const Mesh *mesh, const Shape *shape) {
    uint32_t count = drawn_face_count(mesh);
    *order = (FaceOrder){.faces = memory_allocate(count, sizeof *order->faces)};
    Sort sort = {mesh, shape, order, memory_allocate(count, sizeof *sort.keys), count};
    bool succeeded = order->faces && sort.keys;
    if (succeeded && count) {
        pool_run(divide_up(count, FACES_PER_JOB), make_keys, &sort);
        succeeded = sort_by_key(&sort) && cut_into_runs(&sort, 0, count);
    }
    memory_free(sort.keys);
    return succeeded;
}

void face_order_free(FaceOrder *order) {
    memory_free(order->faces);
    array_free(&order->runs);
}

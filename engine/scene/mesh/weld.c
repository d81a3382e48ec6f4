// Most repeats of a point lie close together in a file. So workers weld small batches within their
// caches, and only what is left of each goes through the one large table.
#include "scene/mesh/weld.h"

#include "base/index_table.h"
#include "base/memory.h"
#include "base/pool.h"

#include <string.h>

enum { BATCH_TRIANGLES = 4096, BATCH_CORNERS = 3 * BATCH_TRIANGLES, BATCH_SLOTS = 1 << 15 };
enum { ROUND_BATCHES = 16, LOOK_AHEAD = 16, FEWEST_SLOTS = 64 };

typedef struct {
    uint32_t bits[3];
} Point;

// An empty one has the number 0, and the others a vertex's plus 1.
typedef struct WeldSlot {
    uint32_t hash, number;
} WeldSlot;

typedef struct {
    Point point;
    uint32_t hash; // and then its vertex
} Distinct;

typedef struct WeldBatch {
    Distinct *points;
    size_t count;
} WeldBatch;

typedef struct {
    Welder *welder;
    const char *triangles;
    size_t stride, count;
    uint32_t *starts, *corners, first_corner;
} Round;

static inline Point read_point(const char *bytes) {
    Point point;
    memcpy(&point, bytes, sizeof point);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        point.bits[axis] = point.bits[axis] << 1 ? point.bits[axis] : 0; // -0 is 0
    return point;
}

static inline bool same_point(const Point *a, const Point *b) {
    return !((a->bits[0] ^ b->bits[0]) | (a->bits[1] ^ b->bits[1]) | (a->bits[2] ^ b->bits[2]));
}

static inline uint32_t hash_point(Point point) {
    uint64_t hash = hash_mix(point.bits[0], (uint64_t)point.bits[1] << 32);
    return (uint32_t)(hash_mix(hash, point.bits[2]) >> 32);
}

static inline size_t first_slot(uint32_t hash, size_t slot_count) {
    return (size_t)((uint64_t)hash * slot_count >> 32);
}

static inline size_t next_slot(size_t slot, size_t slot_count) {
    return slot + 1 < slot_count ? slot + 1 : 0;
}

static size_t batch_size(const Round *round, size_t index) {
    return MIN(round->count - index * BATCH_TRIANGLES, BATCH_TRIANGLES);
}

// Leaves in each corner the number of its point within the batch.
static void weld_batch(void *context, size_t index, int worker) {
    (void)worker;
    const Round *round = context;
    Distinct *points = round->welder->batches[index].points;
    uint32_t *corner = round->corners + index * BATCH_CORNERS, count = 0;
    size_t stride = round->stride, triangles = batch_size(round, index);
    size_t slot_count = MIN(8 * triangles, BATCH_SLOTS);
    uint16_t slots[BATCH_SLOTS];
    memset(slots, 0, slot_count * sizeof *slots);
    const char *triangle = round->triangles + index * BATCH_TRIANGLES * stride;
    for (; triangles--; triangle += stride) {
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            Point point = read_point(triangle + i * sizeof point);
            uint32_t hash = hash_point(point);
            size_t slot = first_slot(hash, slot_count);
            while (slots[slot] && !same_point(&points[slots[slot] - 1].point, &point))
                slot = next_slot(slot, slot_count);
            if (!slots[slot]) {
                points[count++] = (Distinct){point, hash};
                slots[slot] = (uint16_t)count;
            }
            *corner++ = slots[slot] - 1U;
        }
    }
    round->welder->batches[index].count = count;
}

static void renumber_batch(void *context, size_t index, int worker) {
    (void)worker;
    const Round *round = context;
    const Distinct *points = round->welder->batches[index].points;
    size_t first = index * BATCH_TRIANGLES, end = first + batch_size(round, index);
    for (size_t i = 3 * first; i < 3 * end; i++)
        round->corners[i] = points[round->corners[i]].hash;
    for (size_t i = first; i < end; i++)
        round->starts[i] = round->first_corner + 3 * (uint32_t)i;
}

// The table is never more than three quarters full.
static bool reserve_vertices(Welder *welder, size_t count) {
    if (!builder_grow(&welder->mesh, COLUMN_POSITIONS, count)) return false;
    if (count <= welder->slot_count / 4 * 3) return true;
    size_t slot_count = MAX(2 * count, FEWEST_SLOTS);
    WeldSlot *slots = memory_allocate_aligned(slot_count, sizeof *slots);
    if (!slots) return false;
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t i = 0; i < welder->slot_count; i++) {
        if (!welder->slots[i].number) continue;
        size_t slot = first_slot(welder->slots[i].hash, slot_count);
        while (slots[slot].number)
            slot = next_slot(slot, slot_count);
        slots[slot] = welder->slots[i];
    }
    memory_free(welder->slots);
    welder->slots = slots;
    welder->slot_count = slot_count;
    return true;
}

static bool merge_batch(Welder *welder, const WeldBatch *batch) {
    Column *column = &welder->mesh.columns[COLUMN_POSITIONS];
    if (!reserve_vertices(welder, column->count + batch->count)) return false;
    Point *vertices = column->items;
    WeldSlot *slots = welder->slots;
    size_t slot_count = welder->slot_count, count = column->count;
    for (Distinct *own = batch->points, *end = own + batch->count; own < end; own++) {
        if (end - own > LOOK_AHEAD)
            __builtin_prefetch(&slots[first_slot(own[LOOK_AHEAD].hash, slot_count)]);
        size_t slot = first_slot(own->hash, slot_count);
        while (slots[slot].number && (slots[slot].hash != own->hash ||
                                      !same_point(&vertices[slots[slot].number - 1], &own->point)))
            slot = next_slot(slot, slot_count);
        if (!slots[slot].number) {
            vertices[count++] = own->point;
            slots[slot] = (WeldSlot){own->hash, (uint32_t)count};
        }
        own->hash = slots[slot].number - 1;
    }
    column->count = count;
    return true;
}

static void free_batches(Welder *welder) {
    for (size_t i = 0; i < welder->batch_count; i++)
        memory_free(welder->batches[i].points);
    memory_free(welder->batches);
    welder->batches = NULL;
    welder->batch_count = 0;
}

static bool reserve_batches(Welder *welder, size_t count) {
    if (!welder->batches) welder->batches = memory_allocate(ROUND_BATCHES, sizeof(WeldBatch));
    for (; welder->batches && welder->batch_count < count; welder->batch_count++) {
        Distinct *points = memory_allocate(BATCH_CORNERS, sizeof *points);
        if (!points) return false;
        welder->batches[welder->batch_count].points = points;
    }
    return welder->batches;
}

static bool weld_round(Round *round) {
    MeshBuilder *mesh = &round->welder->mesh;
    size_t batches = divide_up(round->count, BATCH_TRIANGLES);
    round->first_corner = (uint32_t)builder_count(mesh, COLUMN_CORNERS);
    round->starts = builder_add(mesh, COLUMN_FACE_STARTS, round->count, sizeof(uint32_t));
    round->corners = builder_add(mesh, COLUMN_CORNERS, 3 * round->count, sizeof(uint32_t));
    if (!round->starts || !round->corners || !reserve_batches(round->welder, batches)) return false;
    pool_run(batches, weld_batch, round);
    for (size_t i = 0; i < batches; i++)
        if (!merge_batch(round->welder, &round->welder->batches[i])) return false;
    pool_run(batches, renumber_batch, round);
    return true;
}

bool welder_add(Welder *welder, const void *triangles, size_t stride, size_t count) {
    enum { ROUND_TRIANGLES = ROUND_BATCHES * BATCH_TRIANGLES };
    for (size_t first = 0; first < count; first += ROUND_TRIANGLES) {
        Round round = {welder, (const char *)triangles + first * stride, stride,
                       .count = MIN(count - first, ROUND_TRIANGLES)};
        if (!weld_round(&round)) return false;
    }
    return true;
}

bool welder_reserve(Welder *welder, size_t triangles, size_t vertices) {
    return builder_reserve(&welder->mesh, COLUMN_FACE_STARTS, triangles + 1) &&
           builder_reserve(&welder->mesh, COLUMN_CORNERS, 3 * triangles) &&
           reserve_vertices(welder, vertices + MIN(triangles, BATCH_CORNERS));
}

void welder_finish(Welder *welder) {
    free_batches(welder);
    memory_free(welder->slots);
    welder->slots = NULL;
    welder->slot_count = 0;
}

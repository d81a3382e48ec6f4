// Turns triangles that each have their own three points into ones that share vertices. Points are
// one vertex if they are exactly equal. Vertices are numbered in the order in which they first
// come.
#pragma once

#include "scene/mesh/mesh_builder.h"

// A zeroed one is empty.
typedef struct {
    MeshBuilder mesh;
    struct WeldSlot *slots;
    size_t slot_count;
    struct WeldBatch *batches;
    size_t batch_count;
} Welder;

// All that return bool are false when out of memory.

// Makes room for about this many in all.
bool welder_reserve(Welder *welder, size_t triangles, size_t vertices);
// Each triangle is nine floats, at any alignment, and `stride` bytes after the last. Uses the
// workers.
bool welder_add(Welder *welder, const void *triangles, size_t stride, size_t count);
// Frees all but `mesh`.
void welder_finish(Welder *welder);

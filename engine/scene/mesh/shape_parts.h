// The parts of a shape that are worked out once its triangles are in place. Each function is false
// when out of memory.
#pragma once

#include "base/index_table.h"
#include "render/triangles/shape.h"
#include "scene/mesh/mesh.h"

// What the layout knows of a triangle's corner.
typedef struct {
    uint32_t vertex; // the mesh's, whose colour it has
    uint32_t normal; // packed, before it is turned to the front of its face; 0 if it has none
    bool flipped;
    bool made_up; // it is a point that cuts up a star
} LaidCorner;

// `corners` has three for each slot.
bool shape_index(Shape *shape, const LaidCorner (*corners)[3]);
// Sets `mesh->colors` anew. `corners` may be NULL if the shape is indexed, or if no vertex has a
// colour.
bool shape_color(Mesh *mesh, const LaidCorner (*corners)[3]);
bool shape_find_open_edges(Shape *shape);
// Does nothing if they have been found.
bool shape_find_cells(Shape *shape, const Mesh *mesh);

// The two zeros hash alike.
static inline uint64_t hash_floats(uint64_t hash, const float *values, int count) {
    for (int i = 0; i < count; i++) {
        union {
            float value;
            uint32_t bits;
        } number = {values[i] + 0.0F};
        hash = hash_mix(hash, number.bits);
    }
    return hash;
}

// One less than the size of a hash table that is at most half full with so many.
static inline size_t table_mask(size_t count) {
    return (size_t)(UINT64_MAX >> __builtin_clzll(2 * (uint64_t)count + 1));
}

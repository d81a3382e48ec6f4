// Opaque pixels that vectors found here and there. They are packed together, and then meet the
// depth buffer in turn.
#pragma once

#include "render/triangles/kernels/triangles.h"

enum { MOST_COVERED = GROUP * TINY_SIDE * TINY_SIDE };

typedef struct {
    int32_t offsets[MOST_COVERED + LANES];
    float depths[MOST_COVERED + LANES];
    Color colors[MOST_COVERED + LANES];
} Covered;

// Adds the lanes named by `bits` to the `count` that are there, and returns the new count.
INLINE int add_covered(Covered *covered, int count, uint32_t bits, vint offsets, vfloat depths,
                       vuint colors) {
    store_packed(covered->offsets + count, bits, offsets);
    store_packed(covered->depths + count, bits, (vint)depths);
    store_packed(covered->colors + count, bits, (vint)colors);
    return count + __builtin_popcount(bits);
}

INLINE void put_covered(Tile *tile, const Covered *covered, int count) {
    for (int i = 0; i < count; i++) {
        int at = covered->offsets[i];
        float depth = covered->depths[i], stored = tile->depth[at];
        uint32_t nearer = -(uint32_t)(depth >= stored); // no branch: it could not be predicted
        tile->depth[at] = MAX(depth, stored);
        tile->color[at] ^= (tile->color[at] ^ covered->colors[i]) & nearer;
    }
}

// Draws a shape in a tile. Where whole faces decide what is seen of it, each gets one depth all
// over, which is no true depth: a floor would cut it. So the shape is first drawn by its true
// depths, to settle which pixels are its own, and then those are drawn again by its faces.
#include "render/triangles/kernels/triangles.h"

// Visits the area's rows a vector at a time, as `at`.
#define EACH_VECTOR_OF(area, tile)                                                                 \
    for (int y = (area).top; y < (area).bottom; y++)                                               \
        for (int x = (area).left & -LANES, at = tile_offset(tile, x, y); x < (area).right;         \
             x += LANES, at += LANES)

static __attribute__((noinline)) void draw_among_others(const ShapeCommand *command, Tile *tile,
                                                        Rect area) {
    _Alignas(64) float kept[TILE_VALUES];
    tile_fetch(tile);
    EACH_VECTOR_OF(area, tile) store_float(kept + at, load_float(tile->depth + at));
    KERNEL(draw_clusters)(command, tile, area, true);
    EACH_VECTOR_OF(area, tile) {
        vfloat depth = load_float(tile->depth + at);
        store_float(tile->depth + at, select_float(depth > load_float(kept + at),
                                                   splat_float(-INFINITY), splat_float(INFINITY)));
        store_float(kept + at, depth);
    }
    size_t deferred = tile->translucent.count; // those wait with their true depths
    KERNEL(draw_clusters)(command, tile, area, false);
    tile->translucent.count = deferred;
    EACH_VECTOR_OF(area, tile) store_float(tile->depth + at, load_float(kept + at));
}

void KERNEL(shape_draw)(const Command *base, Tile *tile, Rect area) {
    const ShapeCommand *command = (const ShapeCommand *)base;
    if (command->style.visibility == VISIBILITY_DEPTH || tile->depth_only) {
        KERNEL(draw_clusters)(command, tile, area, true);
        return;
    }
    // With the tile to itself, and nothing to blend, the second pass alone gives the same.
    if (tile->depth_is == ALL_ONE_VALUE && tile->last_command == base && !command->glow &&
        !tile->translucent.count) {
        KERNEL(draw_clusters)(command, tile, area, false);
        if (!tile->translucent.count) return;
        tile->translucent.count = 0;
        tile->depth_is = ALL_ONE_VALUE;
    }
    draw_among_others(command, tile, area);
}

// A worker's copy of one rectangle of the target, small enough to stay in its cache.
// Every plane has rows of TILE_PITCH values that start on a cache line, with at least a vector of
// spare room after each, so a kernel may read and rewrite a whole vector from any pixel.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/isa.h"
#include "render/core/color.h"
#include "render/core/command.h"

enum {
    TILE_MAX_WIDTH = 256,
    TILE_MAX_HEIGHT = 128,
    TILE_PITCH = TILE_MAX_WIDTH + 16,
    // Five lines more, so that a pixel's places in two planes do not fall in one cache set.
    TILE_VALUES = TILE_PITCH * TILE_MAX_HEIGHT + 80,
    FEWEST_LANES = 4,
    MAX_LANES = 16 // a tile's left edge is a multiple of it
};

// The depth where nothing has been drawn: minus infinity.
#define EMPTY_DEPTH_BITS 0xFF800000U

// What a surface tells a lighting formula about a pixel, beside its colour.
typedef enum {
    PLANE_DISTANCE, // along the view
    PLANE_LIGHT,
    PLANE_NORMAL_X, // in the world, facing the eye; of unit length, or nearly so on smooth meshes
    PLANE_NORMAL_Y,
    PLANE_NORMAL_Z,
    PLANE_U, // 0..1 across the texture, and on past 1 where it repeats
    PLANE_V,
    PLANE_VALUE,
    PLANE_COUNT
} Plane;

// Drawing that waits until everything opaque is in the tile, to be done from far to near.
typedef struct {
    uint32_t order; // the depth's bits
    void (*draw)(const SpatialCommand *command, const void *item, Tile *tile);
    const SpatialCommand *command;
    const void *item;
} Translucent;

// Where a tile's colour or depth is. It is fetched into its plane only if something draws there.
typedef enum { IN_TARGET, IN_PREVIOUS, ALL_ONE_VALUE, IN_TILE } PlaneLocation;

struct Tile {
    _Alignas(64) Pixel color[TILE_VALUES];
    float depth[TILE_VALUES];

    // Under a formula, rasterizers leave pixels here, and tile_light lights those that stayed
    // visible. `unlit` is 0 wherever nothing waits; `planes` are garbage there.
    Color unlit[TILE_VALUES];
    float planes[PLANE_COUNT][TILE_VALUES];
    const SpatialCommand *waiting; // whose formula and view the waiting pixels have, or NULL
    Rect waiting_area;

    Rect rect;   // in the target
    Rect bounds; // of the command that is being drawn, not cut to the tile
    int target_width, target_height;
    const Command *last_command; // if that is known, and its depth will not be kept
    PlaneLocation color_is, depth_is;
    Pixel plain_color;            // while the colour is all one value; a depth that is, is empty
    Pixel *target_pixels;         // at the tile's corner
    const Pixel *previous_pixels; // the same in the picture that was set aside
    float *target_depth;          // the same, or NULL
    bool depth_only;              // its colour is thrown away, so it need not be drawn
    ARRAY(Translucent) translucent;
    ARRAY(uint32_t) indices;          // for any command to use while it draws
    ARRAY(const struct Span *) spans; // the same
    Arena tile_memory;                // reset after each tile
    Arena flush_memory;               // reset after each flush that leaves no underlay
    Arena *deferred_memory;           // one of those two, for what a deferred item needs
    bool out_of_memory;               // set by whoever could not finish; the flush then fails
};

// Where a pixel of the target is in the tile's planes.
static inline int tile_offset(const Tile *tile, int x, int y) {
    return (y - tile->rect.top) * TILE_PITCH + (x - tile->rect.left);
}

void tile_fetch_color(Tile *tile);
// Its depth as well.
void tile_fetch(Tile *tile);
// Empties the depth in `area`, and fills it with the colour, unless that is NULL.
void tile_clear(Tile *tile, Rect area, const Pixel *color);

// Lights the pixels that wait, if any.
void tile_light(Tile *tile);
// Announces that `command` is about to draw in `area`, and fetches the planes.
void tile_begin_surfaces(Tile *tile, const SpatialCommand *command, Rect area);
// Queues `draw`. `depth` is as the depth buffer holds it, and `item` must outlive the tile.
void tile_defer(Tile *tile, float depth, Translucent entry);
// Lights what waits and draws what was deferred.
void tile_settle(Tile *tile);

// Memory that lasts until the flush ends. NULL when there is none, which fails the flush.
static inline void *tile_take_for_flush(Tile *tile, size_t size) {
    void *memory = arena_take(&tile->flush_memory, size);
    if (!memory) tile->out_of_memory = true;
    return memory;
}

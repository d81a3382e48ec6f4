// How an image that is drawn to is cut into tiles, and what it keeps of each between flushes.
#pragma once

#include "render/core/image.h"
#include "render/core/underlay.h"

typedef struct {
    Image *image;
    bool keep_depth;
    int tile_width, tile_height, columns, rows;
} Target;

// The layout depends on the image's size alone, so it is the same from flush to flush.
Target target_lay_out(Image *image, bool keep_depth);

static inline size_t target_tile_count(const Target *target) {
    return (size_t)target->columns * target->rows;
}

// These two surround the drawing of all tiles. The first is false when out of memory.
bool target_begin(const Target *target, bool has_spatial_commands);
void target_end(const Target *target);
void target_forget_depth(const Target *target);

// These two surround the drawing of one, on a worker.
void target_open_tile(const Target *target, size_t index, Tile *tile);
void target_close_tile(const Target *target, size_t index, Tile *tile);

Underlay **target_underlay(const Target *target, size_t index);
bool target_has_underlays(Image *image);
void target_forget_underlays(Image *image);

// The rest let a later pass read an image. Nothing may be queued for it.

// Hands the image's pixels to `image->previous`, and returns that, or NULL when out of memory.
// Nothing is copied: the next flush draws on from there, into the buffer that `previous` had.
Image *target_set_aside(Image *image);
// Makes all of `image->depth` readable, until it is next drawn to. False when out of memory.
bool target_complete_depth(Image *image);

// From a value of the depth buffer to the distance along the view, which is infinite where
// nothing has been drawn. The sign tells the projection: see View.
static inline float distance_of_depth(float depth) {
    return depth > 0 ? 1 / depth : -depth;
}

// Pixels: a picture, a texture, a canvas or the screen. What is derived from them is made on first
// use and dropped when they change.
#pragma once

#include "base/error.h"
#include "base/shared.h"
#include "render/core/color.h"
#include "render/core/rect.h"

enum {
    IMAGE_MAX_SIDE = 16384,
    IMAGE_SLACK = 32 // readable pixels before the first row and after the last, for vector loads
};

typedef struct {
    Shared shared;
    int width, height;
    Pixel *pixels; // rows from the top, with no gaps
    bool smooth;   // filter linearly when drawn scaled in 2D

    // Derived. Each is one block of counted memory, or NULL.
    struct Mipmaps *mipmaps;
    struct SpriteRuns *runs;

    // What drawing to it left behind: see target.c. Each is one block too.
    struct TileNote *tile_notes;
    float *depth;
    bool as_drawn; // nothing else has changed its pixels since
} Image;

// The pixels are transparent.
Image *image_create(int width, int height, Error *error);
// For a caller that writes every pixel.
Image *image_create_uninitialised(int width, int height, Error *error);
// Call renderer_settle before writing pixels, and this after.
void image_changed(Image *image);

static inline Rect image_rect(const Image *image) {
    return (Rect){0, 0, image->width, image->height};
}

static inline Pixel *image_row(const Image *image, int y) {
    return image->pixels + (size_t)y * image->width;
}

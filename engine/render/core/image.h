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

typedef enum { FILTER_NEAREST, FILTER_LINEAR } Filter;
typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;
typedef enum { MIPMAPS_NEAREST, MIPMAPS_LINEAR, MIPMAPS_OFF } MipmapFilter;

// How an image is read. A zeroed one is the default. 2D drawing uses the filter alone.
typedef struct {
    uint8_t filter, wrap[2], mipmaps;
} Sampler;

// It never mixes two texels.
static inline bool sampler_picks_texels(Sampler sampler) {
    return sampler.filter == FILTER_NEAREST && sampler.mipmaps != MIPMAPS_LINEAR;
}

static inline bool sampler_is_plain(Sampler sampler) {
    return sampler_picks_texels(sampler) && sampler.wrap[0] == WRAP_REPEAT &&
           sampler.wrap[1] == WRAP_REPEAT;
}

typedef struct Image {
    Shared shared;
    int width, height;
    Pixel *pixels; // rows from the top, with no gaps
    Sampler sampler;

    // Derived, or NULL.
    struct Mipmaps *mipmaps; // retained
    struct SpriteRuns *runs; // one block of counted memory

    // What drawing to it left behind: see target.c. Each is one block too.
    struct TileNote *tile_notes;
    float *depth;           // rows as in `pixels`, and as much slack, but only after them
    bool as_drawn;          // nothing else has changed its pixels since
    bool depth_only;        // drawing to it leaves its pixels transparent
    bool depth_is_whole;    // also in the tiles where it is empty
    bool depth_is_linear;   // the last camera was orthographic
    bool is_set_aside;      // until the next flush, its pixels are those of `previous`
    struct Image *previous; // a reference, or NULL: see target_set_aside
} Image;

// The pixels are transparent.
Image *image_create(int width, int height, Error *error);
// For a caller that writes every pixel.
Image *image_create_uninitialised(int width, int height, Error *error);
// Call renderer_settle before writing pixels, and this after.
void image_changed(Image *image);
// Call renderer_settle first, if the image may have been drawn.
void image_set_sampler(Image *image, Sampler sampler);

static inline Rect image_rect(const Image *image) {
    return (Rect){0, 0, image->width, image->height};
}

static inline Pixel *image_row(const Image *image, int y) {
    return image->pixels + (size_t)y * image->width;
}

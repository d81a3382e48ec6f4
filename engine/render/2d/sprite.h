// Images drawn in 2D. One that is only moved is blitted; any other is sampled pixel by pixel.
// Functions are false when out of memory. The image may not be the target.
#pragma once

#include "base/isa.h"
#include "render/2d/paint.h"
#include "render/core/boxes.h"
#include "render/core/renderer.h"

// Draws the part of the image in `source`, whose top left corner is the origin of `transform`.
bool sprite_draw(Renderer *renderer, Image *image, Rect source, const Transform *transform,
                 Paint paint);
// The same for a whole image with its top left corner at the pixel (x, y).
bool sprite_blit(Renderer *renderer, Image *image, int x, int y, Paint paint);

// The rest is for the kernels.

typedef enum {
    OPACITY_SOLID, // every pixel is opaque
    OPACITY_KEYED, // every pixel is opaque or transparent
    OPACITY_MIXED
} Opacity;

enum { KEYED_BITS = 32 };

typedef struct SpriteRuns {
    Opacity opacity;
    // A bit for each pixel that is not clear, in columns of words from top to bottom. There is an
    // empty column on either side, and a vector of spare words after the last.
    uint32_t *bits;
    struct {
        uint16_t left, right; // the rest of the row is transparent
    } rows[];
} SpriteRuns;

typedef struct {
    Command base;
    const Image *image;
    int left, top; // the image's pixel at the top left of the command's bounds
    Paint paint;
} Blit;

typedef struct {
    Command base;
    const Image *image;
    Rect source;
    Transform inverse; // from the target to `source`
    Paint paint;
    bool smooth;
} Warp;

// Some of a queue's commands, in their order.
typedef struct {
    Command *const *commands;
    const Boxes *bounds;
    const uint32_t *indices;
    size_t count;
} CommandRun;

// `runs->bits` starts zeroed.
KERNEL_DECLARE(void, sprite_find_runs, (const Image *image, SpriteRuns *runs));
KERNEL_DECLARE(void, blit_draw, (const Command *command, Tile *tile, Rect area));
// False, with nothing drawn, if they are better drawn one by one.
KERNEL_DECLARE(bool, keyed_sprites_draw, (const CommandRun *run, Tile *tile));
KERNEL_DECLARE(void, warp_draw, (const Command *command, Tile *tile, Rect area));

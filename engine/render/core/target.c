#include "render/core/target.h"

#include "base/pool.h"
#include "render/core/planes.h"

#include <string.h>

enum { FEWEST_TILES = 12, NARROWEST_TILE = 64, MOST_CACHED_PIXELS = 1 << 20 };

typedef struct TileNote {
    bool has_depth; // in the image's depth buffer; otherwise its depth is empty
    bool is_blank;  // the depth buffer holds the empty depth
    bool plain;     // all its pixels are `color`, so a clear to that need not write them again
    Pixel color;
    Underlay *underlay; // or NULL
} TileNote;

Target target_lay_out(Image *image, bool keep_depth) {
    Target target = {image, keep_depth, TILE_MAX_WIDTH, TILE_MAX_HEIGHT, 0, 0};
    for (;;) {
        target.columns = (int)divide_up(image->width, target.tile_width);
        target.rows = (int)divide_up(image->height, target.tile_height);
        if (target_tile_count(&target) >= FEWEST_TILES || target.tile_width <= NARROWEST_TILE)
            return target;
        *(target.tile_width > target.tile_height ? &target.tile_width : &target.tile_height) /= 2;
    }
}

// Down before across: a world is prepared in columns.
static Rect tile_rect(const Target *target, size_t index) {
    int left = (int)index / target->rows * target->tile_width;
    int top = (int)index % target->rows * target->tile_height;
    return rect_intersect((Rect){left, top, left + target->tile_width, top + target->tile_height},
                          image_rect(target->image));
}

static size_t corner_of(const Image *image, Rect rect) {
    return (size_t)rect.top * image->width + rect.left;
}

static bool make_notes(const Target *target) {
    Image *image = target->image;
    if (!image->tile_notes)
        image->tile_notes = memory_allocate_zeroed(target_tile_count(target), sizeof(TileNote));
    return image->tile_notes;
}

static bool make_depth(Image *image) {
    if (image->depth) return true;
    size_t count = rect_area(image_rect(image));
    image->depth = memory_allocate_aligned(count + IMAGE_SLACK, sizeof(float));
    if (image->depth) memset(image->depth + count, 0, IMAGE_SLACK * sizeof(float));
    return image->depth;
}

bool target_begin(const Target *target, bool has_spatial_commands) {
    Image *image = target->image;
    if (!make_notes(target)) return false;
    for (size_t i = 0; i < target_tile_count(target) && !image->as_drawn; i++) {
        image->tile_notes[i].plain = false;
        image->tile_notes[i].underlay = NULL;
    }
    return !target->keep_depth || !has_spatial_commands || make_depth(image);
}

void target_end(const Target *target) {
    Image *image = target->image;
    image_changed(image);
    image->as_drawn = true;
    image->is_set_aside = image->depth_is_whole = false;
}

void target_forget_depth(const Target *target) {
    for (size_t i = 0; i < target_tile_count(target) && target->image->depth; i++)
        target->image->tile_notes[i].has_depth = false;
    target->image->depth_is_whole = false;
}

void target_open_tile(const Target *target, size_t index, Tile *tile) {
    const Image *image = target->image;
    TileNote note = image->tile_notes[index];
    tile->rect = tile_rect(target, index);
    size_t corner = corner_of(image, tile->rect);
    tile->target_pixels = image->pixels + corner;
    tile->previous_pixels = image->is_set_aside ? image->previous->pixels + corner : NULL;
    tile->target_depth = image->depth ? image->depth + corner : NULL;
    tile->depth_only = image->depth_only;
    tile->color_is = image->is_set_aside ? IN_PREVIOUS : note.plain ? ALL_ONE_VALUE : IN_TARGET;
    tile->depth_is = note.has_depth ? IN_TARGET : ALL_ONE_VALUE;
    tile->plain_color = note.color;
}

static void put_color(const Image *image, Tile *tile) {
    int width = rect_width(tile->rect), height = rect_height(tile->rect);
    const Pixel *from = tile->color;
    size_t pitch = TILE_PITCH;
    if (tile->color_is == IN_PREVIOUS) {
        from = tile->previous_pixels;
        pitch = image->width;
    } else if (tile->color_is == ALL_ONE_VALUE) { // one row serves for all
        KERNEL_FOR_CPU(plane_fill)(tile->color, 0, width, 1, tile->plain_color);
        pitch = 0;
    }
    bool large = image->width * image->height > MOST_CACHED_PIXELS;
    PlaneCopy *copy = large ? KERNEL_FOR_CPU(plane_stream) : KERNEL_FOR_CPU(plane_copy);
    copy(tile->target_pixels, image->width, from, pitch, width, height);
}

static void put_depth(const Tile *tile) {
    int width = rect_width(tile->rect), height = rect_height(tile->rect);
    PlaneCopy *copy = KERNEL_FOR_CPU(plane_copy);
    copy(tile->target_depth, tile->target_width, tile->depth, TILE_PITCH, width, height);
}

void target_close_tile(const Target *target, size_t index, Tile *tile) {
    TileNote *note = &target->image->tile_notes[index];
    bool plain = tile->color_is == ALL_ONE_VALUE && !tile->depth_only;
    bool unchanged =
        plain ? note->plain && note->color == tile->plain_color : tile->color_is == IN_TARGET;
    if (!unchanged && !tile->depth_only) put_color(target->image, tile);
    bool has_depth = target->keep_depth && tile->target_depth && tile->depth_is != ALL_ONE_VALUE;
    if (has_depth && tile->depth_is == IN_TILE) put_depth(tile);
    *note = (TileNote){has_depth, note->is_blank && !has_depth, plain, tile->plain_color,
                       note->underlay};
}

Underlay **target_underlay(const Target *target, size_t index) {
    return &target->image->tile_notes[index].underlay;
}

bool target_has_underlays(Image *image) {
    Target target = target_lay_out(image, true);
    for (size_t i = 0; image->tile_notes && i < target_tile_count(&target); i++)
        if (image->tile_notes[i].underlay) return true;
    return false;
}

void target_forget_underlays(Image *image) {
    Target target = target_lay_out(image, true);
    for (size_t i = 0; image->tile_notes && i < target_tile_count(&target); i++)
        image->tile_notes[i].underlay = NULL;
}

Image *target_set_aside(Image *image) {
    Error error;
    if (!image->previous) image->previous = image_create(image->width, image->height, &error);
    Image *previous = image->previous;
    if (!previous) return NULL;
    Pixel *spare = previous->pixels;
    previous->pixels = image->pixels;
    image->pixels = spare;
    image_changed(previous);
    image_changed(image);
    image->is_set_aside = true;
    return previous;
}

static void blank_tile(void *context, size_t index, int worker) {
    (void)worker;
    const Target *target = context;
    const Image *image = target->image;
    TileNote *note = &image->tile_notes[index];
    if (note->has_depth || note->is_blank) return;
    Rect rect = tile_rect(target, index);
    float *corner = image->depth + corner_of(image, rect);
    KERNEL_FOR_CPU(plane_fill)
    (corner, image->width, rect_width(rect), rect_height(rect), EMPTY_DEPTH_BITS);
    note->is_blank = true;
}

bool target_complete_depth(Image *image) {
    if (image->depth_is_whole) return true;
    Target target = target_lay_out(image, true);
    if (!make_notes(&target) || !make_depth(image)) return false;
    pool_run(target_tile_count(&target), blank_tile, &target);
    return image->depth_is_whole = true;
}

#include "render/core/target.h"

#include "render/core/planes.h"

enum { FEWEST_TILES = 12, NARROWEST_TILE = 64, MOST_CACHED_PIXELS = 1 << 20 };

typedef struct TileNote {
    bool has_depth; // in the image's depth buffer; otherwise its depth is empty
    bool plain;     // all its pixels are `color`, so a clear to that need not write them again
    Pixel color;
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

static size_t tile_values(const Target *target) {
    return (size_t)target->tile_width * target->tile_height;
}

bool target_begin(const Target *target, bool has_spatial_commands) {
    Image *image = target->image;
    size_t tiles = target_tile_count(target);
    if (!image->tile_notes) image->tile_notes = memory_allocate_zeroed(tiles, sizeof(TileNote));
    if (!image->tile_notes) return false;
    for (size_t i = 0; i < tiles && !image->as_drawn; i++)
        image->tile_notes[i].plain = false;
    if (!target->keep_depth || !has_spatial_commands || image->depth) return true;
    return (image->depth = memory_allocate_aligned(tiles, tile_values(target) * sizeof(float)));
}

void target_end(const Target *target) {
    image_changed(target->image);
    target->image->as_drawn = true;
}

void target_forget_depth(const Target *target) {
    for (size_t i = 0; i < target_tile_count(target) && target->image->depth; i++)
        target->image->tile_notes[i].has_depth = false;
}

void target_open_tile(const Target *target, size_t index, Tile *tile) {
    const Image *image = target->image;
    TileNote note = image->tile_notes[index];
    // Down before across: a world is prepared in columns.
    int left = (int)index / target->rows * target->tile_width;
    int top = (int)index % target->rows * target->tile_height;
    tile->rect = rect_intersect(
        (Rect){left, top, left + target->tile_width, top + target->tile_height}, image_rect(image));
    tile->target_pixels = image_row(image, top) + left;
    tile->target_depth = image->depth ? image->depth + index * tile_values(target) : NULL;
    tile->color_is = note.plain ? ALL_ONE_VALUE : IN_TARGET;
    tile->depth_is = note.has_depth ? IN_TARGET : ALL_ONE_VALUE;
    tile->plain_color = note.color;
}

static void put_color(const Image *image, Tile *tile) {
    int width = rect_width(tile->rect), height = rect_height(tile->rect);
    bool plain = tile->color_is == ALL_ONE_VALUE; // then one row serves for all
    if (plain) KERNEL_FOR_CPU(plane_fill)(tile->color, 0, width, 1, tile->plain_color);
    bool large = image->width * image->height > MOST_CACHED_PIXELS;
    PlaneCopy *copy = large ? KERNEL_FOR_CPU(plane_stream) : KERNEL_FOR_CPU(plane_copy);
    copy(tile->target_pixels, image->width, tile->color, plain ? 0 : TILE_PITCH, width, height);
}

static void put_depth(const Tile *tile) {
    int width = rect_width(tile->rect), height = rect_height(tile->rect);
    KERNEL_FOR_CPU(plane_copy)(tile->target_depth, width, tile->depth, TILE_PITCH, width, height);
}

void target_close_tile(const Target *target, size_t index, Tile *tile) {
    TileNote *note = &target->image->tile_notes[index];
    bool plain = tile->color_is == ALL_ONE_VALUE;
    bool unchanged =
        plain ? note->plain && note->color == tile->plain_color : tile->color_is == IN_TARGET;
    if (!unchanged) put_color(target->image, tile);
    bool has_depth = target->keep_depth && tile->target_depth && tile->depth_is != ALL_ONE_VALUE;
    if (has_depth && tile->depth_is == IN_TILE) put_depth(tile);
    *note = (TileNote){has_depth, plain, tile->plain_color};
}

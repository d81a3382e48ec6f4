#include "render/core/tile.h"

#include "base/sort.h"
#include "render/core/formula.h"
#include "render/core/planes.h"

#include <string.h>

static void fill(const Tile *tile, void *plane, Rect area, uint32_t value) {
    uint32_t *corner = (uint32_t *)plane + tile_offset(tile, area.left, area.top);
    KERNEL_FOR_CPU(plane_fill)(corner, TILE_PITCH, rect_width(area), rect_height(area), value);
}

static void fetch(const Tile *tile, void *plane, const void *from, size_t pitch) {
    int width = rect_width(tile->rect), height = rect_height(tile->rect);
    KERNEL_FOR_CPU(plane_copy)(plane, TILE_PITCH, from, pitch, width, height);
}

void tile_fetch_color(Tile *tile) {
    if (tile->depth_only) return;
    if (tile->color_is == IN_PREVIOUS)
        fetch(tile, tile->color, tile->previous_pixels, tile->target_width);
    if (tile->color_is == ALL_ONE_VALUE) fill(tile, tile->color, tile->rect, tile->plain_color);
    if (tile->color_is == IN_TARGET)
        fetch(tile, tile->color, tile->target_pixels, tile->target_width);
    tile->color_is = IN_TILE;
}

void tile_fetch(Tile *tile) {
    tile_fetch_color(tile);
    if (tile->depth_is == ALL_ONE_VALUE) fill(tile, tile->depth, tile->rect, EMPTY_DEPTH_BITS);
    if (tile->depth_is == IN_TARGET)
        fetch(tile, tile->depth, tile->target_depth, tile->target_width);
    tile->depth_is = IN_TILE;
}

void tile_clear(Tile *tile, Rect area, const Pixel *color) {
    if (rect_equals(area, tile->rect)) {
        tile->depth_is = ALL_ONE_VALUE;
        if (!color) return;
        tile->color_is = ALL_ONE_VALUE;
        tile->plain_color = *color;
        return;
    }
    tile_fetch(tile);
    fill(tile, tile->depth, area, EMPTY_DEPTH_BITS);
    if (color) fill(tile, tile->color, area, *color);
}

void tile_light(Tile *tile) {
    const SpatialCommand *command = tile->waiting;
    if (!command) return;
    command->formula->run(command->formula, command->view, tile, tile->waiting_area);
    tile->waiting = NULL;
}

void tile_begin_surfaces(Tile *tile, const SpatialCommand *command, Rect area) {
    if (tile->depth_is != IN_TILE) tile_fetch(tile);
    const SpatialCommand *waiting = tile->waiting;
    if (waiting && (waiting->formula != command->formula || waiting->view != command->view ||
                    (waiting->formula->reads_anchor && waiting->anchor != command->anchor)))
        tile_light(tile);
    if (!command->formula) return;
    tile->waiting_area = tile->waiting ? rect_union(tile->waiting_area, area) : area;
    tile->waiting = command;
}

void tile_defer(Tile *tile, float depth, Translucent entry) {
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    bits = bits >> 31 ? ~bits : bits | 1U << 31; // now they sort as the floats do
    entry.order = bits;
    if (!array_push(&tile->translucent, entry)) tile->out_of_memory = true;
}

static Keyed take_keyed(Tile *tile, size_t count) {
    uint64_t *keys = arena_take(&tile->tile_memory, count * (sizeof(uint64_t) + sizeof(uint32_t)));
    return (Keyed){keys, keys ? (uint32_t *)(keys + count) : NULL};
}

void tile_settle(Tile *tile) {
    tile_light(tile);
    uint32_t count = (uint32_t)tile->translucent.count;
    if (!count) return;
    tile->translucent.count = 0;
    const Translucent *entries = tile->translucent.items;
    Keyed sorted = take_keyed(tile, count), spare = take_keyed(tile, count);
    if (!sorted.keys || !spare.keys) {
        tile->out_of_memory = true;
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted.keys[i] = entries[i].order;
        sorted.values[i] = i;
    }
    sort_keyed(&sorted, &spare, count, UINT64_MAX);
    for (uint32_t i = 0; i < count; i++) {
        const Translucent *entry = &entries[sorted.values[i]];
        entry->draw(entry->command, entry->item, tile);
        tile_light(tile);
    }
}

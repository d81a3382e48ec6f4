#include "render/core/underlay.h"

#include "render/core/planes.h"

#include <string.h>

struct Underlay {
    Translucent *entries;
    size_t count, capacity;
    Pixel colors[];
};

static Underlay *make_room(Tile *tile, Underlay *underlay) {
    if (!underlay) {
        underlay = arena_take(&tile->flush_memory,
                              sizeof *underlay + rect_area(tile->rect) * sizeof(Pixel));
        if (!underlay) return NULL;
        underlay->capacity = 0;
    }
    if (underlay->capacity >= tile->translucent.count) return underlay;
    underlay->capacity = 2 * tile->translucent.count;
    underlay->entries = arena_take(&tile->flush_memory, underlay->capacity * sizeof(Translucent));
    return underlay->entries ? underlay : NULL;
}

Underlay *underlay_keep(Tile *tile, Underlay *old) {
    Underlay *underlay = NULL;
    if (tile->translucent.count && tile->deferred_memory == &tile->flush_memory) {
        underlay = make_room(tile, old);
        tile->out_of_memory |= !underlay;
    }
    if (underlay) {
        int width = rect_width(tile->rect);
        tile_light(tile);
        tile_fetch(tile);
        KERNEL_FOR_CPU(plane_copy)
        (underlay->colors, width, tile->color, TILE_PITCH, width, rect_height(tile->rect));
        underlay->count = tile->translucent.count;
        memcpy(underlay->entries, tile->translucent.items, underlay->count * sizeof(Translucent));
    }
    tile_settle(tile);
    return underlay;
}

void underlay_restore(Tile *tile, const Underlay *underlay) {
    if (!array_reserve(&tile->translucent, underlay->count)) {
        tile->out_of_memory = true;
        return;
    }
    int width = rect_width(tile->rect);
    KERNEL_FOR_CPU(plane_copy)
    (tile->color, TILE_PITCH, underlay->colors, width, width, rect_height(tile->rect));
    tile->color_is = IN_TILE;
    tile->translucent.count = underlay->count;
    memcpy(tile->translucent.items, underlay->entries, underlay->count * sizeof(Translucent));
}

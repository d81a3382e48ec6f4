#include "render/tile.h"

#include "base/sort.h"
#include "render/formula.h"
#include <string.h>

void tile_light(Tile *tile) {
    const SpatialCommand *command = tile->waiting;
    if (!command) return;
    command->formula->run(command->formula, &command->view->view, tile, tile->waiting_area);
    tile->waiting = NULL;
}

void tile_begin_surfaces(Tile *tile, const SpatialCommand *command, Rect area) {
    const SpatialCommand *waiting = tile->waiting;
    if (waiting && (waiting->formula != command->formula || waiting->view != command->view))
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

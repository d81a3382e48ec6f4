#include "render/tile.h"

#include "render/formula.h"

#include <stdlib.h>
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
    entry.order = (uint64_t)bits << 32 | tile->translucent.count;
    if (!array_push(&tile->translucent, entry)) tile->out_of_memory = true;
}

static int compare_order(const void *a, const void *b) {
    uint64_t first = ((const Translucent *)a)->order, second = ((const Translucent *)b)->order;
    return (first > second) - (first < second);
}

void tile_settle(Tile *tile) {
    tile_light(tile);
    if (!tile->translucent.count) return;
    qsort(tile->translucent.items, tile->translucent.count, sizeof(Translucent), compare_order);
    for (size_t i = 0; i < tile->translucent.count; i++) {
        const Translucent *entry = &tile->translucent.items[i];
        entry->draw(entry->command, entry->item, tile);
        tile_light(tile);
    }
    tile->translucent.count = 0;
}

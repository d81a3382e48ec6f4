// Paints a region's patches into a tile.
#include "render/polygons/kernels/patch_block.h"

// False if none of it is in the tile.
INLINE bool load_block(const PatchBlock *kept, const Tile *tile, Block *block) {
    Rect rect = tile->rect;
    *block = (Block){load_uint(kept->rows), kept->x, kept->y, 0};
    return kept->x >= rect.left && kept->x < rect.right && kept->y >= rect.top &&
           kept->y < rect.bottom && trim_block(block);
}

static void paint_patch(const SpatialCommand *command, const Patch *patch, Tile *tile,
                        bool tested) {
    Painter painter;
    GainTable table;
    KERNEL(begin_facet)
    (&painter, &patch->facet, command, tile, rect_intersect(patch->box, tile->rect), &table);
    for (const PatchBlock *kept = patch->blocks; kept; kept = kept->next) {
        Block block;
        __builtin_prefetch(kept->next);
        if (load_block(kept, tile, &block) && (!tested || KERNEL(test_block)(&painter, &block)))
            KERNEL(paint_block)(&painter, &block);
    }
    // Few patches need a gain run for each pixel, and the others are quicker with none waiting.
    if (painter.formula && painter.formula->gain) tile_light(tile);
}

static void paint_deferred(const SpatialCommand *command, const void *item, Tile *tile) {
    paint_patch(command, item, tile, true);
}

// By the depth in the middle of what shows.
static void defer_patch(const SpatialCommand *command, const Patch *patch, Tile *tile) {
    const Facet *facet = &patch->facet;
    Rect box = patch->box;
    float depth = gradient_value(facet->depth, (float)(box.left + box.right) / 2 - facet->x,
                                 (float)(box.top + box.bottom) / 2 - facet->y);
    tile_defer(tile, depth,
               (Translucent){.draw = paint_deferred, .command = command, .item = patch});
}

static void paint_overdraw(const Patch *patch, Tile *tile) {
    for (const PatchBlock *kept = patch->blocks; kept; kept = kept->next) {
        Block block;
        if (!load_block(kept, tile, &block)) continue;
        for (int row = 0; row < block.count; row++)
            count_overdraw(tile->color + tile_offset(tile, block.x, block.y + row),
                           where_any_bit(block.rows, 1U << row));
    }
}

void KERNEL(polygons_draw)(const Command *base, Tile *tile, Rect area) {
    const PolygonsCommand *polygons = (const PolygonsCommand *)base;
    const SpatialCommand *command = &polygons->spatial;
    const RegionPatches *region = &polygons->regions[region_at(command->clip, area.left, area.top)];
    if (!region->patches) return;
    bool tested = tile->depth_is != ALL_ONE_VALUE || polygons->overdraw || command_blends(command);
    // Where the patches cover the tile, nothing that was there need be fetched.
    if (!tested && region->covered && rect_equals(area, tile->rect))
        tile->color_is = tile->depth_is = IN_TILE;
    tile_fetch(tile);
    if (polygons->overdraw) tile_light(tile);
    for (int claimed = 1; claimed >= 0; claimed--) {
        for (const Patch *patch = region->patches; patch; patch = patch->next) {
            if (patch->claims != claimed || !patch->blocks ||
                rect_is_empty(rect_intersect(patch->box, area)))
                continue;
            if (polygons->overdraw)
                paint_overdraw(patch, tile);
            else if (patch->facet.translucent)
                defer_patch(command, patch, tile);
            else
                paint_patch(command, patch, tile, tested || !claimed);
        }
    }
}

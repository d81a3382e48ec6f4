#include "scene/sprite/tileset.h"

void sheet_tiles_free(SheetTiles *tiles) {
    for (size_t i = 0; i < tiles->count; i++)
        shared_release(tiles->items[i].image);
    array_free(tiles);
}

void tileset_destroy(void *object) {
    Tileset *set = object;
    sheet_tiles_free(&set->tiles);
    shared_release(set->sheet);
    memory_free(set->path);
    memory_free(set);
}

bool tileset_replace(Tileset *set, Image *sheet, SheetTiles *tiles) {
    if (!array_reserve(tiles, set->added)) return false;
    for (size_t i = 0; i < tiles->count; i++)
        tiles->items[i].image->sampler.filter = set->smooth ? FILTER_LINEAR : FILTER_NEAREST;
    set->tiles.count -= set->added;
    for (size_t i = 0; i < set->added; i++)
        tiles->items[tiles->count++] = set->tiles.items[set->tiles.count + i];
    sheet_tiles_free(&set->tiles);
    shared_release(set->sheet);
    set->tiles = *tiles;
    set->sheet = sheet;
    return true;
}

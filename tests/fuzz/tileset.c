// The first byte is a sheet's width, and each later one a pixel of one of eight colours, so that
// nearly every input reaches the grid.
#include "formats/image/tileset.h"

#include <stdlib.h>

static void check_tiles(const Image *sheet, const SheetTiles *tiles) {
    for (size_t i = 0; i < tiles->count; i++) {
        const SheetTile *tile = &tiles->items[i];
        int left = tile->anchor_x + tile->x, top = tile->anchor_y + tile->y;
        Rect used = {left, top, left + tile->image->width, top + tile->image->height};
        if (!rect_equals(rect_intersect(used, tile->cell), used) ||
            !rect_equals(rect_intersect(tile->cell, image_rect(sheet)), tile->cell))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    Image *sheet =
        size && bytes[0] ? image_create(bytes[0], (int)((size - 1) / bytes[0]), &error) : NULL;
    if (!sheet) return 0;
    for (int i = 0; i < sheet->width * sheet->height; i++)
        sheet->pixels[i] = COLOR_BLACK | (bytes[1 + i] & 7);
    SheetTiles tiles = {0};
    if (tileset_cut_marked(sheet, "fuzz", &tiles, &error) && !tiles.count) abort();
    SheetGrid grid = {.width = 1 + bytes[1] % 16,
                      .height = 1 + bytes[1] / 16,
                      .margin = bytes[size - 1] % 16,
                      .spacing = bytes[size - 1] / 16};
    tileset_cut_grid(sheet, &grid, "fuzz", &tiles, &error);
    check_tiles(sheet, &tiles);
    sheet_tiles_free(&tiles);
    shared_release(sheet);
    return 0;
}

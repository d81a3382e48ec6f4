// A sheet with the tiles that were cut from it, and those that were added.
#pragma once

#include "base/array.h"
#include "render/core/image.h"

enum { TILESET_MAX_TILES = 1 << 16 };

typedef struct {
    Image *image; // the used area
    int x, y;     // its top left corner, from the anchor
    Rect cell;    // in the sheet; empty for a tile that came from elsewhere
    int anchor_x, anchor_y;
} SheetTile;

typedef ARRAY(SheetTile) SheetTiles;

typedef struct {
    int width, height, margin, spacing;
    int anchor_x, anchor_y;
    Pixel key; // becomes transparent
} SheetGrid;

typedef struct {
    Shared shared;
    Image *sheet;
    SheetTiles tiles;
    size_t added;   // how many of the tiles, at the end, are not from the sheet
    char *path;     // NULL for a sheet cut from an Image
    SheetGrid grid; // its width is 0 for a set with control pixels
    bool smooth;
} Tileset;

void tileset_destroy(void *object);
// Takes over a sheet and its tiles, and keeps the tiles that were added. False when out of memory:
// then the set is as it was, and both are still the caller's.
bool tileset_replace(Tileset *set, Image *sheet, SheetTiles *tiles);
void sheet_tiles_free(SheetTiles *tiles);

// Cuts a sheet into tiles, each an Image of its own: by its control pixels, or as a plain grid.
// `name` is for messages.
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

// Both add to `tiles`, which the caller frees, also after a failure.
// Here the sheet holds Colors, as image_decode_colors gives them.
bool tileset_cut_marked(const Image *sheet, const char *name, SheetTiles *tiles, Error *error);
// Here it is an ordinary Image.
bool tileset_cut_grid(const Image *sheet, const SheetGrid *grid, const char *name,
                      SheetTiles *tiles, Error *error);
void tileset_free(SheetTiles *tiles);

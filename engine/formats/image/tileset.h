// Cuts a sheet into tiles, each an Image of its own: by its control pixels, or as a plain grid.
// `name` is for messages.
#pragma once

#include "scene/sprite/tileset.h"

// Both add to `tiles`, which the caller frees, also after a failure.
// Here the sheet holds Colors, as image_decode_colors gives them.
bool tileset_cut_marked(const Image *sheet, const char *name, SheetTiles *tiles, Error *error);
// Here it is an ordinary Image.
bool tileset_cut_grid(const Image *sheet, const SheetGrid *grid, const char *name,
                      SheetTiles *tiles, Error *error);

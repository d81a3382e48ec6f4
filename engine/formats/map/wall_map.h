// Wall maps: a wall on each line, as `id x1 y1 x2 y2 "RRGGBB"`. docs/worlds.md has the format.
#pragma once

#include "formats/text/tokenizer.h"
#include "scene/world/world.h"

enum { WALL_MAP_MAX_TEXTURES = 256 };

// The image files that a map names, in the order of their slots. They point into its text.
typedef struct {
    Token paths[WALL_MAP_MAX_TEXTURES];
    int32_t count;
} WallMapTextures;

// Fills an empty world, but for its textures: the caller adds those before it is used. Opens `text`
// on the bytes, so that the caller can report a texture's line.
bool wall_map_read(Tokenizer *text, const char *name, const void *bytes, size_t size, World *world,
                   WallMapTextures *textures, Error *error);

// Reads "RRGGBB" or "#RRGGBB".
bool color_from_hex(Token token, Color *color);

// What the files of the .map reader share. The text is read whole first, since a key that comes
// late can leave out a layer or say where the textures are.
#pragma once

#include "base/index_table.h"
#include "formats/quake/miptex.h"
#include "formats/quake/texture_wad.h"

typedef struct {
    double plane[4];
    double texture_axes[2][4];
    Token texture;
    uint32_t contents, flags; // Quake 2's, or 0
} MapSide;

typedef struct {
    const char *place; // in the text
    const char *fault; // why it is skipped, or NULL
    uint32_t first_side, side_count;
    uint32_t entity;
    bool in_widths; // its texture axes count widths of the texture, not texels
} MapBrush;

typedef struct {
    const QuakeFile *file;
    Level *level;
    Tokenizer text;
    ARRAY(MapBrush) brushes; // in the order of their entities
    ARRAY(MapSide) sides;

    const char *counted_to; // lines are counted on from the last place that needed one
    size_t counted_lines;
    int warnings;

    TextureWads wads;
    QuakePalette palette;
    IndexTable materials; // by the hash of a name
    char missing[256];    // the first few names of textures that were not found
    int missing_count;
} MapFile;

// Reads the entities into the level, and lists the brushes.
bool map_parse(MapFile *map);
size_t map_line(MapFile *map, const char *place);
// Only the first few are shown.
void map_warn(MapFile *map, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool map_open_wads(MapFile *map);
// Finds the texture, with any other frames that it has, unless it has a material already.
bool map_find_material(MapFile *map, const char *name, Token spelling, uint32_t *material);
void map_warn_of_missing(const MapFile *map);

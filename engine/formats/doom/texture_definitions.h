// ZDoom's TEXTURES lumps: text that lays patches over each other, as TEXTURE1 does in binary.
#pragma once

#include "formats/doom/wad.h"

// A texture's name and size, or a patch's name and place.
typedef struct {
    Token name;
    int x, y;
} Heading;

typedef struct {
    Heading heading;
    bool flips[2];
    int quarter_turns; // clockwise, after the flips
} DefinedPatch;

// Adds a WAD_DEFINED lump for each texture and flat of each such lump.
bool texture_definitions_list(Wad *wad, Error *error);
// Reads one of those as far as its size.
bool texture_definition_open(Tokenizer *text, const WadLump *lump, Heading *size, Error *error);
// Then visits its patches, from the bottom one up.
typedef bool PatchVisitor(void *context, const DefinedPatch *patch, Error *error);
bool texture_definition_visit(Tokenizer *text, PatchVisitor *visit, void *context);

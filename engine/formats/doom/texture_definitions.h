// ZDoom's TEXTURES lumps: text that lays patches over each other, as TEXTURE1 does in binary.
#pragma once

#include "formats/doom/wad_picture.h"

// Adds a WAD_DEFINED lump for each texture and flat of each such lump.
bool texture_definitions_list(Wad *wad, Error *error);
Image *texture_definition_paint(const Wad *wad, const WadLump *lump, WadTextureNotes *notes,
                                Error *error);

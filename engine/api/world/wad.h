// What the two files behind engine.wad share.
#pragma once

#include "api/core/api.h"
#include "formats/doom/wad.h"

void push_lump_name(lua_State *L, const WadLump *lump);
// Pushes the world of the level at that marker, with the rest of the level as its data.
void api_push_wad_level(lua_State *L, const Wad *wad, const WadLump *marker);

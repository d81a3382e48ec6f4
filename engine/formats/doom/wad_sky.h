// The sky of a WAD's level, laid out as a world wants it.
#pragma once

#include "formats/doom/wad.h"
#include "scene/world/world.h"

// NULL if the WAD has none.
const WadLump *wad_find_sky(const Wad *wad, WadName level);
// Makes the sky's image from its texture, and sets the world's repeats and horizon to suit it.
Image *wad_make_sky(const Image *texture, World *world, Error *error);

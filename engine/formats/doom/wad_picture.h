// Finds a WAD's textures, flats and sprites by name, and makes an image of whatever kind they are.
#pragma once

#include "formats/doom/wad_patch.h"

enum { WAD_SPRITE_VIEWS = 8 };

// What a name on a wall, or on a floor or ceiling, stands for; NULL if nothing. Each looks among
// its own kind first, since a texture and a flat may share a name.
const WadLump *wad_find_texture(const Wad *wad, WadName name);
const WadLump *wad_find_flat(const Wad *wad, WadName name);
// The image of a lump that one of the above found.
Image *wad_decode_texture(const Wad *wad, const WadLump *lump, WadTextureNotes *notes,
                          Error *error);

typedef struct {
    const WadLump *lump;
    bool mirrored;
} WadSpriteView;

// Fills the views in Doom's order, from rotation 1, which faces the viewer. One that the WAD lacks
// repeats its neighbour. False if the sprite has no such frame.
bool wad_find_sprite(const Wad *wad, WadName sprite, char frame,
                     WadSpriteView views[WAD_SPRITE_VIEWS]);

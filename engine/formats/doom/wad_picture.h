// Makes images of a WAD's patches, composed textures, flats and sprites.
#pragma once

#include "formats/doom/wad.h"
#include "render/core/image.h"

enum { WAD_MAX_PICTURE_SIDE = 4096, WAD_SPRITE_VIEWS = 8, WAD_MOST_WORK = 1 << 28 };

// What a name on a wall, or on a floor or ceiling, stands for; NULL if nothing. Each looks among
// its own kind first, since a texture and a flat may share a name.
const WadLump *wad_find_texture(const Wad *wad, WadName name);
const WadLump *wad_find_flat(const Wad *wad, WadName name);

// It starts zeroed, and serves all the textures of a level, whose work is limited together.
typedef struct {
    Token absent_spelling;
    WadName absent_patch; // of the last texture, which is then the placeholder; or 0
    int64_t work;
    int depth; // of definitions that are made of others
} WadTextureNotes;

bool wad_check_size(const WadLump *lump, int width, int height, Error *error);
// The image of a lump that one of the above found.
Image *wad_decode_texture(const Wad *wad, const WadLump *lump, WadTextureNotes *notes,
                          Error *error);
// A patch or sprite, and the point of it that stands on a thing's place.
Image *wad_decode_patch(const Wad *wad, const WadLump *lump, int anchor[2], Error *error);
// A glaring chequerboard.
Image *wad_placeholder(Error *error);
// Swaps left and right in an image that has not been drawn yet.
void wad_mirror(Image *image);

typedef struct {
    const WadLump *lump;
    bool mirrored;
} WadSpriteView;

// Fills the views in Doom's order, from rotation 1, which faces the viewer. One that the WAD lacks
// repeats its neighbour. False if the sprite has no such frame.
bool wad_find_sprite(const Wad *wad, WadName sprite, char frame,
                     WadSpriteView views[WAD_SPRITE_VIEWS]);

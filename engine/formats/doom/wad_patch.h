// Decodes Doom's own kinds of picture: patches, the textures that TEXTURE1 makes of them, and
// flats.
#pragma once

#include "formats/doom/wad.h"
#include "render/core/image.h"

enum { WAD_MAX_PICTURE_SIDE = 4096, WAD_FLAT_SIDE = 64, WAD_MOST_WORK = 1 << 28 };

// It starts zeroed, and serves all the textures of a level, whose work is limited together.
typedef struct {
    Token absent_spelling;
    WadName absent_patch; // of the last texture, which is then the placeholder; or 0
    int64_t work;
    int depth; // of definitions that are made of others
} WadTextureNotes;

bool wad_check_size(const WadLump *lump, int width, int height, Error *error);
// A PNG or the like, which may stand for any of them.
bool wad_is_image_file(const WadLump *lump);
// A patch or sprite, and the point of it that stands on a thing's place.
Image *wad_decode_patch(const Wad *wad, const WadLump *lump, int anchor[2], Error *error);
Image *wad_compose(const Wad *wad, const WadLump *texture, WadTextureNotes *notes, Error *error);
Image *wad_decode_flat(const Wad *wad, const WadLump *flat, Error *error);
// Swaps left and right in an image that has not been drawn yet.
void wad_mirror(Image *image);

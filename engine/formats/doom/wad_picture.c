#include "formats/doom/wad_picture.h"

#include "formats/doom/pk3.h"
#include "formats/doom/texture_definitions.h"
#include "formats/image/placeholder.h"

#include <string.h>

enum { MOST_DEPTH = 4, PATCH_WORK = 256 };

// Of a texture that TEXTURES defines, whose patches may be textures of any kind.
typedef struct {
    const Wad *wad;
    const WadLump *lump;
    WadTextureNotes *notes;
    Image *image;
} Painting;

// A texture often has the name of its own patch.
static const WadLump *find_patch(const Painting *painting, WadName name) {
    static const WadGroup groups[] = {WAD_PLAIN,    WAD_PICTURES, WAD_PATHS,  WAD_SPRITES,
                                      WAD_COMPOSED, WAD_FLATS,    WAD_DEFINED};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const WadLump *lump = wad_find(painting->wad, groups[i], name);
        if (lump && lump->size && lump != painting->lump) return lump;
    }
    return NULL;
}

static void copy_pixels(const Image *from, const DefinedPatch *patch, Image *to) {
    for (int row = 0; row < from->height; row++)
        for (int column = 0; column < from->width; column++) {
            int x = patch->flips[0] ? from->width - 1 - column : column;
            int y = patch->flips[1] ? from->height - 1 - row : row;
            for (int turn = 0; turn < patch->quarter_turns; turn++) {
                int turned = (turn % 2 ? from->width : from->height) - 1 - y;
                y = x;
                x = turned;
            }
            x += patch->heading.x;
            y += patch->heading.y;
            Pixel pixel = image_row(from, row)[column];
            if (pixel && x >= 0 && x < to->width && y >= 0 && y < to->height)
                image_row(to, y)[x] = pixel;
        }
}

static bool add_work(const Painting *painting, const Image *image, Error *error) {
    painting->notes->work += PATCH_WORK + (int64_t)image->width * image->height;
    return painting->notes->work <= WAD_MOST_WORK ||
           wad_fail(error, painting->lump,
                    "a level's textures may take at most %d pixels of patches", WAD_MOST_WORK);
}

static bool paint_patch(void *context, const DefinedPatch *patch, Error *error) {
    const Painting *painting = context;
    WadTextureNotes *notes = painting->notes;
    if (notes->absent_patch) return true;
    Token spelling = patch->heading.name;
    WadName name = wad_name_from_text(spelling.text, spelling.length);
    const WadLump *lump = find_patch(painting, name);
    if (!lump) {
        notes->absent_patch = name;
        notes->absent_spelling = spelling;
        return true;
    }
    int anchor[2];
    Image *image = lump->group == WAD_PLAIN || lump->group == WAD_SPRITES
                       ? wad_decode_patch(painting->wad, lump, anchor, error)
                       : wad_decode_texture(painting->wad, lump, notes, error);
    bool painted = image && add_work(painting, image, error);
    if (painted) copy_pixels(image, patch, painting->image);
    shared_release(image);
    return painted;
}

static bool paint(Painting *painting, Error *error) {
    const WadLump *lump = painting->lump;
    Tokenizer text;
    Heading size = {0};
    if (painting->notes->depth > MOST_DEPTH)
        return wad_fail(error, lump, "textures are made of others more than %d deep", MOST_DEPTH);
    if (!texture_definition_open(&text, lump, &size, error) ||
        !wad_check_size(lump, size.x, size.y, error))
        return false;
    painting->image = image_create(size.x, size.y, error);
    return painting->image && add_work(painting, painting->image, error) &&
           texture_definition_visit(&text, paint_patch, painting);
}

static Image *paint_definition(const Wad *wad, const WadLump *lump, WadTextureNotes *notes,
                               Error *error) {
    Painting painting = {wad, lump, notes, NULL};
    notes->depth++;
    bool painted = paint(&painting, error);
    notes->depth--;
    if (painted && !notes->absent_patch) return painting.image;
    shared_release(painting.image);
    return painted ? image_placeholder(error) : NULL;
}

Image *wad_decode_texture(const Wad *wad, const WadLump *lump, WadTextureNotes *notes,
                          Error *error) {
    int anchor[2];
    notes->absent_patch = 0;
    switch (lump->group == WAD_PATHS ? pk3_group_of(lump->spelling) : lump->group) {
    case WAD_COMPOSED: return wad_compose(wad, lump, notes, error);
    case WAD_DEFINED: return paint_definition(wad, lump, notes, error);
    case WAD_PICTURES: return wad_decode_patch(wad, lump, anchor, error);
    case WAD_FLATS: return wad_decode_flat(wad, lump, error);
    default:
        return lump->group == WAD_PATHS ? wad_decode_patch(wad, lump, anchor, error)
                                        : wad_decode_flat(wad, lump, error);
    }
}

const WadLump *wad_find_texture(const Wad *wad, WadName name) {
    const WadLump *lump = wad_find(wad, WAD_DEFINED, name);
    if (!lump) lump = wad_find(wad, WAD_PICTURES, name);
    if (!lump) lump = wad_find(wad, WAD_COMPOSED, name);
    if (!lump) lump = wad_find(wad, WAD_FLATS, name);
    if (!lump) lump = wad_find(wad, WAD_PATHS, name);
    if (lump) return lump;
    lump = wad_find(wad, WAD_PLAIN, name);
    return lump && wad_is_image_file(lump) ? lump : NULL;
}

const WadLump *wad_find_flat(const Wad *wad, WadName name) {
    const WadLump *lump = wad_find(wad, WAD_FLATS, name);
    if (!lump) lump = wad_find_texture(wad, name);
    if (lump) return lump;
    // Patches for the original game add flats with an end marker alone.
    lump = wad_find(wad, WAD_PLAIN, name);
    return lump && lump->size == WAD_FLAT_SIDE * WAD_FLAT_SIDE ? lump : NULL;
}

// A lump is named for its sprite, a frame and a rotation, and then perhaps for a second frame and
// rotation that show it mirrored. Rotation 0 serves for all.
bool wad_find_sprite(const Wad *wad, WadName sprite, char frame,
                     WadSpriteView views[WAD_SPRITE_VIEWS]) {
    memset(views, 0, WAD_SPRITE_VIEWS * sizeof *views);
    for (size_t i = 0; i < wad->lumps.count; i++) {
        const WadLump *lump = &wad->lumps.items[i];
        if (lump->group != WAD_SPRITES || (uint32_t)lump->name != sprite) continue;
        WadNameText name = wad_lump_name(lump);
        for (int at = 6; at >= 4; at -= 2)
            for (int view = 0; name.text[at] == frame && view < WAD_SPRITE_VIEWS; view++)
                if (name.text[at + 1] == '0' || name.text[at + 1] == '1' + view)
                    views[view] = (WadSpriteView){lump, at == 6};
    }
    for (int i = 1; i < 2 * WAD_SPRITE_VIEWS; i++)
        if (!views[i % WAD_SPRITE_VIEWS].lump)
            views[i % WAD_SPRITE_VIEWS] = views[(i - 1) % WAD_SPRITE_VIEWS];
    return views[0].lump != NULL;
}

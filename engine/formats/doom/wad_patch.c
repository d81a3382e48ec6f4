// A patch is columns of posts, each a run of palette indices; a composed texture lays patches over
// each other. Either may be a PNG instead, as in most UDMF levels. Columns can share their posts
// and textures their patches, so the work for an image is limited by its area, not its bytes.
#include "formats/doom/wad_patch.h"

#include "base/bytes.h"
#include "formats/image/image_file.h"
#include "formats/image/placeholder.h"

#include <stdio.h>
#include <string.h>

enum { PATCH_HEADER_SIZE = 8, END_OF_COLUMN = 255, PALETTE_SIZE = 256 };
enum { MAX_LAYERS = 32, SPARE_WORK = 1 << 14, LAYER_WORK = 256 };

typedef struct {
    Pixel palette[PALETTE_SIZE];
    Image *image;
    int64_t work_left, decoded_pixels;
    const int32_t *layers; // how many patches each column of a composed texture has, or NULL
    bool on_first_layer;
} Painter;

// Without a base WAD there is no palette, and pictures come out in greys.
static bool read_palette(const Wad *wad, Pixel palette[PALETTE_SIZE], Error *error) {
    const WadLump *lump = wad_find(wad, WAD_PLAIN, WAD_NAME("PLAYPAL"));
    if (lump && lump->size < 3 * PALETTE_SIZE)
        return wad_fail(error, lump, "cut short: %u bytes cannot hold 256 colours", lump->size);
    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        const uint8_t *rgb = lump ? lump->bytes + (size_t)3 * i : (uint8_t[]){i, i, i};
        palette[i] = COLOR_BLACK | rgb[0] << 16 | rgb[1] << 8 | rgb[2];
    }
    return true;
}

bool wad_check_size(const WadLump *lump, int width, int height, Error *error) {
    return (MIN(width, height) > 0 && MAX(width, height) <= WAD_MAX_PICTURE_SIDE) ||
           wad_fail(error, lump, "its size is %dx%d, but each side must be 1 to %d", width, height,
                    WAD_MAX_PICTURE_SIDE);
}

static bool start_painting(Painter *painter, const Wad *wad, const WadLump *lump, int width,
                           int height, Error *error) {
    if (!wad_check_size(lump, width, height, error) || !read_palette(wad, painter->palette, error))
        return false;
    painter->work_left = (int64_t)width * height * MAX_LAYERS + SPARE_WORK;
    painter->layers = NULL;
    painter->on_first_layer = false;
    painter->decoded_pixels = 0;
    painter->image = image_create(width, height, error);
    return painter->image != NULL;
}

static Image *finish_painting(Painter *painter, bool succeeded) {
    if (succeeded) return painter->image;
    shared_release(painter->image);
    return NULL;
}

static bool is_png(const WadLump *lump) {
    return lump->size >= 8 && memcmp(lump->bytes, "\x89PNG\r\n\x1A\n", 8) == 0;
}

bool wad_is_image_file(const WadLump *lump) {
    return lump->is_image_file || is_png(lump);
}

static Image *decode_image_file(const WadLump *lump, Error *error) {
    char name[sizeof error->message];
    (void)snprintf(name, sizeof name, "%s: lump %s", lump->file, wad_lump_name(lump).text);
    return image_decode(lump->bytes, lump->size, name, error);
}

// Editors keep a PNG sprite's offsets in a chunk of their own.
static void read_png_anchor(const WadLump *lump, int anchor[2]) {
    for (uint64_t at = 8; at + 16 <= lump->size; at += 12 + (uint64_t)big_u32(lump->bytes + at))
        if (memcmp(lump->bytes + at + 4, "grAb", 4) == 0) {
            anchor[0] = (int32_t)big_u32(lump->bytes + at + 8);
            anchor[1] = (int32_t)big_u32(lump->bytes + at + 12);
        }
}

static bool paint_image_file(Painter *painter, const WadLump *lump, int left, int top,
                             Error *error) {
    Image *patch = decode_image_file(lump, error), *image = painter->image;
    if (!patch) return false;
    for (int y = MAX(top, 0); y < MIN(top + patch->height, image->height); y++)
        for (int x = MAX(left, 0); x < MIN(left + patch->width, image->width); x++) {
            Pixel pixel = image_row(patch, y - top)[x - left];
            if (pixel) image_row(image, y)[x] = pixel;
        }
    // A large patch may be cropped to a small texture, but not again and again.
    int most = image->width * image->height + SPARE_WORK / MAX_LAYERS;
    painter->work_left -= MIN(patch->width * patch->height, most);
    painter->decoded_pixels += patch->width * patch->height;
    shared_release(patch);
    return true;
}

static void paint_post(Painter *painter, const uint8_t *indices, int count, int x, int64_t top) {
    Image *image = painter->image;
    int64_t first = MAX(top, 0), end = MIN(top + count, image->height);
    size_t width = image->width;
    for (int64_t y = first; y < end; y++)
        image->pixels[y * width + x] = painter->palette[indices[y - top]];
    painter->work_left -= 1 + MAX(end - first, 0);
}

// Levels are built to Doom's faults: a patch that is alone in its column starts at the top, and a
// post that starts above the texture loses its end rather than its start.
static void place_post(Painter *painter, const uint8_t *post, int x, int top, int64_t row) {
    int count = post[1];
    if (painter->layers && painter->layers[x] == 1) top = 0;
    if (top + row < 0) {
        if (painter->on_first_layer) paint_post(painter, post + 3, count, x, top + row);
        count += top;
        top = 0;
    }
    paint_post(painter, post + 3, count, x, top + row);
}

static bool paint_column(Painter *painter, const WadLump *patch, int column, int x, int top,
                         Error *error) {
    uint64_t at = little_u32(patch->bytes + PATCH_HEADER_SIZE + (size_t)4 * column);
    for (int64_t row = -1; at < patch->size && patch->bytes[at] != END_OF_COLUMN;) {
        const uint8_t *post = patch->bytes + at;
        if (at + 2 > patch->size || at + 4 + post[1] > patch->size) break;
        if (painter->work_left < 0)
            return wad_fail(error, patch, "column %d: its posts overlap too often", column);
        row = post[0] <= row ? row + post[0] : post[0]; // how tall patches reach past row 254
        place_post(painter, post, x, top, row);
        at += 4 + post[1];
    }
    return (at < patch->size && patch->bytes[at] == END_OF_COLUMN) ||
           wad_fail(error, patch, "column %d runs past the lump's %u bytes", column, patch->size);
}

static bool check_patch(const WadLump *patch, Error *error) {
    if (patch->size < PATCH_HEADER_SIZE) return wad_fail(error, patch, "cut short in its header");
    uint32_t width = little_u16(patch->bytes);
    return wad_check_size(patch, (int)width, little_u16(patch->bytes + 2), error) &&
           (patch->size >= PATCH_HEADER_SIZE + 4 * width ||
            wad_fail(error, patch, "cut short in the offsets of its %u columns", width));
}

static bool paint_patch(Painter *painter, const WadLump *patch, int left, int top, Error *error) {
    if (wad_is_image_file(patch)) return paint_image_file(painter, patch, left, top, error);
    if (!check_patch(patch, error)) return false;
    int end = MIN(left + little_u16(patch->bytes), painter->image->width);
    for (int x = MAX(left, 0); x < end; x++, painter->work_left--)
        if (!paint_column(painter, patch, x - left, x, top, error)) return false;
    return true;
}

Image *wad_decode_patch(const Wad *wad, const WadLump *lump, int anchor[2], Error *error) {
    if (wad_is_image_file(lump)) {
        Image *image = decode_image_file(lump, error);
        if (!image) return NULL;
        anchor[0] = image->width / 2;
        anchor[1] = image->height;
        if (is_png(lump)) read_png_anchor(lump, anchor);
        return image;
    }
    Painter painter;
    if (!check_patch(lump, error) || !start_painting(&painter, wad, lump, little_u16(lump->bytes),
                                                     little_u16(lump->bytes + 2), error))
        return NULL;
    anchor[0] = little_i16(lump->bytes + 4);
    anchor[1] = little_i16(lump->bytes + 6);
    return finish_painting(&painter, paint_patch(&painter, lump, 0, 0, error));
}

static const uint8_t *layer_of(const WadLump *texture, int index) {
    return texture->bytes + TEXTURE_HEADER_SIZE + (size_t)TEXTURE_PATCH_SIZE * index;
}

// The patch is NULL if the WAD lacks it.
static bool find_layer(const Wad *wad, const WadLump *texture, int index, const WadLump **patch,
                       WadTextureNotes *notes, Error *error) {
    if (!texture->patch_names)
        return wad_fail(error, texture, "there is no PNAMES lump to name its patches");
    const WadLump *names = &wad->lumps.items[texture->patch_names - 1];
    if (names->size < 4 || little_u32(names->bytes) > (names->size - 4) / 8)
        return wad_fail(error, names, "cut short at record %u", (MAX(names->size, 4) - 4) / 8);
    size_t number = little_u16(layer_of(texture, index) + 4);
    if (number >= little_u32(names->bytes))
        return wad_fail(error, texture, "patch %d: PNAMES record %zu is out of range: it has %u",
                        index, number, little_u32(names->bytes));
    WadName name = wad_name(names->bytes + 4 + 8 * number, 8);
    *patch = wad_find(wad, WAD_PLAIN, name);
    if (!*patch) *patch = wad_find(wad, WAD_SPRITES, name);
    if (!*patch) *patch = wad_find(wad, WAD_PICTURES, name);
    if (!*patch) notes->absent_patch = name;
    return true;
}

static bool paint_layers(Painter *painter, const Wad *wad, const WadLump *texture,
                         WadTextureNotes *notes, Error *error) {
    int count = little_u16(texture->bytes + TEXTURE_HEADER_SIZE - 2), width = painter->image->width;
    int32_t layers[WAD_MAX_PICTURE_SIDE + 1]; // at first, how many more than in the column before
    memset(layers, 0, (width + 1) * sizeof *layers);
    const WadLump *patch = NULL;
    for (int i = 0; i < count; i++) {
        if (!find_layer(wad, texture, i, &patch, notes, error)) return false;
        if (!patch || patch->size < PATCH_HEADER_SIZE) continue;
        int left = little_i16(layer_of(texture, i)),
            right = wad_is_image_file(patch) ? width : left + little_u16(patch->bytes);
        layers[CLAMP(left, 0, width)]++;
        layers[CLAMP(right, left < 0 ? 0 : MIN(left, width), width)]--;
    }
    for (int x = 1; x < width; x++)
        layers[x] += layers[x - 1];
    Painter own = *painter;
    own.layers = layers;
    for (int i = 0; i < count; i++, own.work_left--) {
        const uint8_t *layer = layer_of(texture, i);
        if (own.work_left < 0)
            return wad_fail(error, texture, "patch %d: its patches overlap too often", i);
        own.on_first_layer = i == 0;
        int64_t before = own.work_left - own.decoded_pixels;
        if (!find_layer(wad, texture, i, &patch, notes, error) ||
            (patch && !paint_patch(&own, patch, little_i16(layer), little_i16(layer + 2), error)))
            return false;
        notes->work += LAYER_WORK + before - (own.work_left - own.decoded_pixels);
        if (notes->work > WAD_MOST_WORK)
            return wad_fail(error, texture,
                            "patch %d: a level's textures may take at most %d pixels of patches", i,
                            WAD_MOST_WORK);
    }
    return true;
}

Image *wad_compose(const Wad *wad, const WadLump *texture, WadTextureNotes *notes, Error *error) {
    Painter painter;
    if (!start_painting(&painter, wad, texture, little_u16(texture->bytes + 12),
                        little_u16(texture->bytes + 14), error))
        return NULL;
    bool painted = paint_layers(&painter, wad, texture, notes, error);
    Image *image = finish_painting(&painter, painted && !notes->absent_patch);
    return painted && !image ? image_placeholder(error) : image;
}

// A flat has no header. It is the largest square, from 64 up, that its bytes fill.
Image *wad_decode_flat(const Wad *wad, const WadLump *flat, Error *error) {
    if (wad_is_image_file(flat)) return decode_image_file(flat, error);
    if (flat->size < WAD_FLAT_SIDE * WAD_FLAT_SIDE) {
        wad_fail(error, flat, "cut short: a flat takes 4096 bytes, and it has %u", flat->size);
        return NULL;
    }
    int side = WAD_FLAT_SIDE;
    while ((uint64_t)4 * side * side <= flat->size)
        side *= 2;
    Painter painter;
    if (!start_painting(&painter, wad, flat, side, side, error)) return NULL;
    for (int i = 0; i < side * side; i++)
        painter.image->pixels[i] = painter.palette[flat->bytes[i]];
    return painter.image;
}

void wad_mirror(Image *image) {
    for (int y = 0; y < image->height; y++)
        for (Pixel *left = image_row(image, y), *right = left + image->width - 1; left < right;) {
            Pixel kept = *left;
            *left++ = *right;
            *right-- = kept;
        }
}

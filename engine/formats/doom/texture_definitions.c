// A definition is `Texture NAME, WIDTH, HEIGHT { XScale 2  Patch NAME, X, Y { FlipX } }`. It is
// read once to be listed, and again when a level needs its picture. Other words are passed over.
#include "formats/doom/texture_definitions.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>

enum { MOST_DEPTH = 4, PATCH_WORK = 256, FARTHEST = 1 << 15 };
static const Syntax syntax = {COMMENTS_SLASHES | COMMENTS_BLOCK, "{},"};

// A texture's name and size, or a patch's name and place.
typedef struct {
    Token name;
    int x, y;
} Heading;

typedef struct {
    Heading heading;
    bool flips[2];
    int quarter_turns; // clockwise, after the flips
} Patch;

typedef struct {
    const Wad *wad;
    const WadLump *lump;
    WadTextureNotes *notes;
    Image *image;
} Painting;

// A word, a quoted text or one mark.
static bool read_token(Tokenizer *text, const char *what, Token *token) {
    if (!tokenizer_more(text)) return tokenizer_fail_expected(text, what);
    if (*text->at == '"') return tokenizer_string(text, what, token);
    *token = tokenizer_word(text);
    return token->length || tokenizer_fail_expected(text, what);
}

static bool read_number(Tokenizer *text, double *number) {
    return (tokenizer_more(text) && tokenizer_try_number(text, number) &&
            fabs(*number) <= FARTHEST) ||
           tokenizer_fail_expected(text, "a number from -32768 to 32768");
}

static bool read_heading(Tokenizer *text, Heading *heading) {
    double x = 0, y = 0;
    bool read = read_token(text, "a name", &heading->name) && tokenizer_expect(text, ",") &&
                read_number(text, &x) && tokenizer_expect(text, ",") && read_number(text, &y);
    if (!read) return false;
    heading->x = (int)x;
    heading->y = (int)y;
    return true;
}

static bool read_patch(Tokenizer *text, Patch *patch) {
    if (!read_heading(text, &patch->heading)) return false;
    if (!tokenizer_accept(text, "{")) return true;
    while (!tokenizer_accept(text, "}")) {
        Token word = {0};
        double degrees = 0;
        if (!read_token(text, "'}'", &word)) return false;
        patch->flips[0] |= token_is(word, "flipx");
        patch->flips[1] |= token_is(word, "flipy");
        if (!token_is(word, "rotate")) continue;
        if (!read_number(text, &degrees)) return false;
        patch->quarter_turns = (int)(llround(degrees / 90) & 3);
    }
    return true;
}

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

static void copy_pixels(const Image *from, const Patch *patch, Image *to) {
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

static bool paint_patch(const Painting *painting, const Patch *patch, Error *error) {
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

// With no `painting`, it only checks the text and finds the scale.
static bool read_body(Tokenizer *text, float scale[2], const Painting *painting) {
    if (!tokenizer_accept(text, "{")) return true;
    while (!tokenizer_accept(text, "}")) {
        Token word = {0};
        if (!read_token(text, "'}'", &word)) return false;
        if (token_is(word, "xscale") || token_is(word, "yscale")) {
            double number = 0;
            if (!read_number(text, &number)) return false;
            scale[token_is(word, "yscale")] = number == 0 ? 1 : (float)number;
        } else if (token_is(word, "patch") || token_is(word, "graphic") ||
                   token_is(word, "sprite")) {
            Patch patch = {0};
            if (!read_patch(text, &patch) ||
                (painting && !paint_patch(painting, &patch, text->error)))
                return false;
        }
    }
    return true;
}

static bool list_lump(Wad *wad, WadLump lump, Error *error) {
    char name[sizeof error->message];
    (void)snprintf(name, sizeof name, "%s: TEXTURES", lump.file);
    Tokenizer text;
    if (!tokenizer_open(&text, name, lump.bytes, lump.size, syntax, error)) return false;
    lump.group = WAD_DEFINED;
    while (tokenizer_more(&text)) {
        Token kind = {0};
        if (!read_token(&text, "a definition", &kind)) return false;
        bool is_surface =
            token_is(kind, "texture") || token_is(kind, "walltexture") || token_is(kind, "flat");
        if (!is_surface && !token_is(kind, "sprite") && !token_is(kind, "graphic")) continue;
        tokenizer_accept(&text, "optional");
        const char *start = text.at;
        Heading heading = {0};
        lump.scale[0] = lump.scale[1] = 1;
        if (!read_heading(&text, &heading) || !read_body(&text, lump.scale, NULL)) return false;
        lump.name = wad_name_from_text(heading.name.text, heading.name.length);
        lump.spelling = heading.name;
        lump.bytes = (const uint8_t *)start;
        lump.size = (uint32_t)(text.at - start);
        if (is_surface && !array_push(&wad->lumps, lump)) return fail_memory(error);
    }
    return true;
}

bool texture_definitions_list(Wad *wad, Error *error) {
    for (size_t i = 0, count = wad->lumps.count; i < count; i++) {
        WadLump lump = wad->lumps.items[i];
        if (lump.group == WAD_PLAIN && lump.name == WAD_NAME("TEXTURES") && !lump.is_image_file &&
            !list_lump(wad, lump, error))
            return false;
    }
    return true;
}

static bool paint(Painting *painting, Error *error) {
    const WadLump *lump = painting->lump;
    Tokenizer text;
    Heading size = {0};
    float scale[2];
    if (painting->notes->depth > MOST_DEPTH)
        return wad_fail(error, lump, "textures are made of others more than %d deep", MOST_DEPTH);
    if (!tokenizer_open(&text, lump->file, lump->bytes, lump->size, syntax, error) ||
        !read_heading(&text, &size) || !wad_check_size(lump, size.x, size.y, error))
        return false;
    painting->image = image_create(size.x, size.y, error);
    return painting->image && add_work(painting, painting->image, error) &&
           read_body(&text, scale, painting);
}

Image *texture_definition_paint(const Wad *wad, const WadLump *lump, WadTextureNotes *notes,
                                Error *error) {
    Painting painting = {wad, lump, notes, NULL};
    notes->depth++;
    bool painted = paint(&painting, error);
    notes->depth--;
    if (painted && !notes->absent_patch) return painting.image;
    shared_release(painting.image);
    return painted ? wad_placeholder(error) : NULL;
}

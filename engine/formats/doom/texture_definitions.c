// A definition is `Texture NAME, WIDTH, HEIGHT { XScale 2  Patch NAME, X, Y { FlipX } }`. It is
// read once to be listed, and again when a level needs its picture. Other words are passed over.
#include "formats/doom/texture_definitions.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>

enum { FARTHEST = 1 << 15 };
static const Syntax syntax = {COMMENTS_SLASHES | COMMENTS_BLOCK, "{},"};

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

static bool read_patch(Tokenizer *text, DefinedPatch *patch) {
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

// With no `visit`, it only checks the text and finds the scale.
static bool read_body(Tokenizer *text, float scale[2], PatchVisitor *visit, void *context) {
    if (!tokenizer_accept(text, "{")) return true;
    while (!tokenizer_accept(text, "}")) {
        Token word = {0};
        if (!read_token(text, "'}'", &word)) return false;
        if (token_is(word, "xscale") || token_is(word, "yscale")) {
            double number = 0;
            if (!read_number(text, &number)) return false;
            scale[token_is(word, "yscale")] = (float)number;
        } else if (token_is(word, "patch") || token_is(word, "graphic") ||
                   token_is(word, "sprite")) {
            DefinedPatch patch = {0};
            if (!read_patch(text, &patch) || (visit && !visit(context, &patch, text->error)))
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
        lump.scale[0] = lump.scale[1] = 0;
        if (!read_heading(&text, &heading) || !read_body(&text, lump.scale, NULL, NULL))
            return false;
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

bool texture_definition_open(Tokenizer *text, const WadLump *lump, Heading *size, Error *error) {
    return tokenizer_open(text, lump->file, lump->bytes, lump->size, syntax, error) &&
           read_heading(text, size);
}

bool texture_definition_visit(Tokenizer *text, PatchVisitor *visit, void *context) {
    return read_body(text, (float[2]){0}, visit, context);
}

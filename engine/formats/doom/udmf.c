// UDMF is blocks of `key = value;`. A table for each kind of block says where a key's value goes
// in the record. Other keys are kept for scripts, and other blocks are skipped.
#include "formats/doom/udmf.h"

#include "base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const Syntax udmf_syntax = {COMMENTS_SLASHES | COMMENTS_BLOCK, "{}=;"};

typedef enum {
    REAL,
    DEGREES,
    WHOLE,
    NAME,
    FLAG,
    UNFLAG
} ValueType; // UNFLAG clears its bit when true

typedef struct {
    const char *name;
    size_t length, offset;
    ValueType type;
    int32_t bit;
} Key;

#define FLAG_KEY(name, Record, member, type, bit)                                                  \
    { name, sizeof(name) - 1, offsetof(Record, member), type, bit }
#define KEY(name, Record, member, type) FLAG_KEY(name, Record, member, type, 0)
#define LINE_FLAG(name, bit) FLAG_KEY(name, LevelLine, flags, FLAG, bit)
#define THING_FLAG(name, bit) FLAG_KEY(name, LevelThing, flags, FLAG, bit)

static const Key vertex_keys[] = {KEY("x", LevelVertex, x, REAL), KEY("y", LevelVertex, y, REAL)};

static const Key line_keys[] = {
    KEY("v1", LevelLine, vertices[0], WHOLE),
    KEY("v2", LevelLine, vertices[1], WHOLE),
    KEY("sidefront", LevelLine, sides[0], WHOLE),
    KEY("sideback", LevelLine, sides[1], WHOLE),
    KEY("special", LevelLine, special, WHOLE),
    KEY("id", LevelLine, tag, WHOLE),
    KEY("arg0", LevelLine, arguments[0], WHOLE),
    KEY("arg1", LevelLine, arguments[1], WHOLE),
    KEY("arg2", LevelLine, arguments[2], WHOLE),
    KEY("arg3", LevelLine, arguments[3], WHOLE),
    KEY("arg4", LevelLine, arguments[4], WHOLE),
    KEY("alpha", LevelLine, alpha, REAL),
    LINE_FLAG("blocking", LINE_BLOCKING),
    LINE_FLAG("blockplayers", LINE_BLOCKING),
    LINE_FLAG("blockeverything", LINE_BLOCKING),
    LINE_FLAG("blockmonsters", 2),
    LINE_FLAG("twosided", LINE_TWO_SIDED),
    LINE_FLAG("dontpegtop", LINE_UPPER_UNPEGGED),
    LINE_FLAG("dontpegbottom", LINE_LOWER_UNPEGGED),
    LINE_FLAG("secret", 32),
    LINE_FLAG("blocksound", 64),
    LINE_FLAG("dontdraw", 128),
    LINE_FLAG("mapped", 256),
};

static const Key side_keys[] = {
    KEY("sector", LevelSide, sector, WHOLE),
    KEY("offsetx", LevelSide, offset[0], REAL),
    KEY("offsety", LevelSide, offset[1], REAL),
    KEY("texturetop", LevelSide, upper, NAME),
    KEY("texturemiddle", LevelSide, middle, NAME),
    KEY("texturebottom", LevelSide, lower, NAME),
    KEY("offsetx_top", LevelSide, upper.offset[0], REAL),
    KEY("offsety_top", LevelSide, upper.offset[1], REAL),
    KEY("offsetx_mid", LevelSide, middle.offset[0], REAL),
    KEY("offsety_mid", LevelSide, middle.offset[1], REAL),
    KEY("offsetx_bottom", LevelSide, lower.offset[0], REAL),
    KEY("offsety_bottom", LevelSide, lower.offset[1], REAL),
    KEY("scalex_top", LevelSide, upper.scale[0], REAL),
    KEY("scaley_top", LevelSide, upper.scale[1], REAL),
    KEY("scalex_mid", LevelSide, middle.scale[0], REAL),
    KEY("scaley_mid", LevelSide, middle.scale[1], REAL),
    KEY("scalex_bottom", LevelSide, lower.scale[0], REAL),
    KEY("scaley_bottom", LevelSide, lower.scale[1], REAL),
};

static const Key sector_keys[] = {
    KEY("heightfloor", LevelSector, floor_height, REAL),
    KEY("heightceiling", LevelSector, ceiling_height, REAL),
    KEY("texturefloor", LevelSector, floor, NAME),
    KEY("textureceiling", LevelSector, ceiling, NAME),
    KEY("lightlevel", LevelSector, light, WHOLE),
    KEY("special", LevelSector, special, WHOLE),
    KEY("id", LevelSector, tag, WHOLE),
    KEY("xpanningfloor", LevelSector, floor.offset[0], REAL),
    KEY("ypanningfloor", LevelSector, floor.offset[1], REAL),
    KEY("xpanningceiling", LevelSector, ceiling.offset[0], REAL),
    KEY("ypanningceiling", LevelSector, ceiling.offset[1], REAL),
    KEY("xscalefloor", LevelSector, floor.scale[0], REAL),
    KEY("yscalefloor", LevelSector, floor.scale[1], REAL),
    KEY("xscaleceiling", LevelSector, ceiling.scale[0], REAL),
    KEY("yscaleceiling", LevelSector, ceiling.scale[1], REAL),
};

static const Key thing_keys[] = {
    KEY("x", LevelThing, x, REAL),
    KEY("y", LevelThing, y, REAL),
    KEY("type", LevelThing, type, WHOLE),
    KEY("height", LevelThing, height, REAL),
    KEY("angle", LevelThing, angle, DEGREES),
    KEY("id", LevelThing, tag, WHOLE),
    THING_FLAG("skill1", THING_EASY),
    THING_FLAG("skill2", THING_EASY),
    THING_FLAG("skill3", THING_MEDIUM),
    THING_FLAG("skill4", THING_HARD),
    THING_FLAG("skill5", THING_HARD),
    THING_FLAG("ambush", THING_AMBUSH),
    FLAG_KEY("single", LevelThing, flags, UNFLAG, THING_NOT_SINGLE),
};

static const struct {
    const char *name;
    const Key *keys;
    size_t key_count, required; // the first keys have no default
} blocks[LEVEL_KINDS] = {
    [LEVEL_VERTEX] = {"vertex", vertex_keys, COUNT_OF(vertex_keys), 2},
    [LEVEL_LINE] = {"linedef", line_keys, COUNT_OF(line_keys), 2},
    [LEVEL_SIDE] = {"sidedef", side_keys, COUNT_OF(side_keys), 1},
    [LEVEL_SECTOR] = {"sector", sector_keys, COUNT_OF(sector_keys), 0},
    [LEVEL_THING] = {"thing", thing_keys, COUNT_OF(thing_keys), 3},
};

#define ADD(array, index, ...)                                                                     \
    (*(index) = (uint32_t)(array)->count,                                                          \
     array_push(array, __VA_ARGS__) ? (void *)&(array)->items[*(index)] : NULL)

// A record with the format's defaults, or NULL when out of memory.
static void *add_record(WadLevel *level, LevelKind kind, const char *place, uint32_t *index) {
    LevelSurface bare = {.scale = {1, 1}};
    switch (kind) {
    case LEVEL_VERTEX: return ADD(&level->vertices, index, (LevelVertex){.place = place});
    case LEVEL_LINE:
        return ADD(
            &level->lines, index,
            (LevelLine){.place = place, .sides = {LEVEL_NO_SIDE, LEVEL_NO_SIDE}, .alpha = 1});
    case LEVEL_SIDE:
        return ADD(&level->sides, index,
                   (LevelSide){.place = place, .upper = bare, .middle = bare, .lower = bare});
    case LEVEL_SECTOR:
        return ADD(&level->sectors, index,
                   (LevelSector){.place = place, .floor = bare, .ceiling = bare, .light = 160});
    default:
        return ADD(&level->things, index, (LevelThing){.place = place, .flags = THING_NOT_SINGLE});
    }
}

static bool read_hexadecimal(Token word, double *number) {
    if (word.length < 3 || word.length > 10 || !token_is((Token){word.text, 2}, "0x")) return false;
    *number = 0;
    for (size_t i = 2; i < word.length; i++) {
        int digit = tolower((unsigned char)word.text[i]);
        if (!isxdigit(digit)) return false;
        *number = *number * 16 + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

static bool read_value(Tokenizer *text, LevelField *field) {
    static const char expected[] = "a number, a text in double quotes or a keyword";
    if (tokenizer_more(text) && *text->at == '"') {
        field->type = FIELD_TEXT;
        return tokenizer_string(text, expected, &field->text);
    }
    field->type = FIELD_NUMBER;
    if (tokenizer_try_number(text, &field->number)) return true;
    const char *start = text->at;
    Token word = tokenizer_word(text);
    if (read_hexadecimal(word, &field->number)) return true;
    field->type = FIELD_BOOLEAN;
    field->number = token_is(word, "true");
    if (field->number != 0 || token_is(word, "false")) return true;
    field->type = FIELD_TEXT;
    field->text = word;
    if (word.length && (isalpha((unsigned char)*word.text) || *word.text == '_')) return true;
    text->at = start;
    return tokenizer_fail_expected(text, expected);
}

// Reads `= value;`. A forgotten semicolon is reported at its own line, not at the next word's.
static bool read_assignment(Tokenizer *text, LevelField *field) {
    return tokenizer_expect(text, "=") && read_value(text, field) &&
           (tokenizer_accept(text, ";") ||
            tokenizer_fail_at(text, field->key.text, "expected ';' after the value of %.*s",
                              TOKEN_PRINT(field->key)));
}

// Editors write a flag that they have no name for under its number.
static bool read_identifier(Tokenizer *text, const char *what, Token *word) {
    if (!tokenizer_more(text) || !(isalnum((unsigned char)*text->at) || *text->at == '_'))
        return tokenizer_fail_expected(text, what);
    *word = tokenizer_word(text);
    return true;
}

// What the value should have been, or NULL if it is stored.
static const char *store(const Key *key, const LevelField *field, void *member) {
    double number = field->number;
    switch (key->type) {
    case REAL:
        if (field->type != FIELD_NUMBER || fabs(number) > LEVEL_MAX_COORDINATE)
            return "a number from -16777216 to 16777216";
        *(double *)member = number;
        return NULL;
    case DEGREES:
        if (field->type != FIELD_NUMBER) return "a number";
        *(double *)member = fmod(number, 360);
        return NULL;
    case WHOLE:
        if (field->type != FIELD_NUMBER || fabs(number) > INT32_MAX || number != floor(number))
            return "a whole number of 32 bits";
        *(int32_t *)member = (int32_t)number;
        return NULL;
    case NAME:
        if (field->type != FIELD_TEXT) return "a name in double quotes";
        ((LevelSurface *)member)->name = wad_name_from_text(field->text.text, field->text.length);
        ((LevelSurface *)member)->spelling = field->text;
        return NULL;
    default:
        if (field->type != FIELD_BOOLEAN) return "true or false";
        if (number != 0 && key->type == FLAG) *(int32_t *)member |= key->bit;
        if (number != 0 && key->type == UNFLAG) *(int32_t *)member &= ~key->bit;
        return NULL;
    }
}

static bool apply_field(Tokenizer *text, WadLevel *level, const LevelField *field, char *record,
                        uint32_t *seen) {
    for (size_t i = 0; i < blocks[field->kind].key_count; i++) {
        const Key *key = &blocks[field->kind].keys[i];
        if (key->length != field->key.length || !token_is(field->key, key->name)) continue;
        *seen |= 1U << i;
        const char *expected = store(key, field, record + key->offset);
        return !expected ||
               tokenizer_fail_at(text, field->key.text, "%s %u: %s must be %s",
                                 blocks[field->kind].name, field->record, key->name, expected);
    }
    return array_push(&level->fields, *field) || fail_memory(text->error);
}

static bool read_block(Tokenizer *text, WadLevel *level, Token name) {
    LevelField field = {0};
    while (field.kind <= LEVEL_THING && !token_is(name, blocks[field.kind].name))
        field.kind++;
    bool known = field.kind <= LEVEL_THING;
    char *record = known ? add_record(level, field.kind, name.text, &field.record) : NULL;
    if (known && !record) return fail_memory(text->error);
    uint32_t seen = 0;
    while (!tokenizer_accept(text, "}"))
        if (!read_identifier(text, "a key or '}'", &field.key) || !read_assignment(text, &field) ||
            (known && !apply_field(text, level, &field, record, &seen)))
            return false;
    for (size_t i = 0; known && i < blocks[field.kind].required; i++)
        if (!(seen >> i & 1))
            return tokenizer_fail_at(text, name.text, "%s %u has no %s", blocks[field.kind].name,
                                     field.record, blocks[field.kind].keys[i].name);
    return true;
}

static bool read_global(Tokenizer *text, WadLevel *level, Token key) {
    LevelField field = {.key = key};
    if (!read_assignment(text, &field)) return false;
    if (field.type != FIELD_TEXT || !token_is(key, "namespace")) return true;
    memset(level->name_space, 0, sizeof level->name_space);
    for (size_t i = 0; i < MIN(field.text.length, sizeof level->name_space - 1); i++)
        level->name_space[i] = (char)tolower((unsigned char)field.text.text[i]);
    return true;
}

bool udmf_read(Tokenizer *text, WadLevel *level) {
    strcpy(level->name_space, "doom");
    // Some tools end the lump with a NUL, or pad it with several.
    while (text->end > text->at && text->end[-1] == 0)
        text->end--;
    while (tokenizer_more(text)) {
        Token word;
        if (!read_identifier(text, "a block or a key", &word)) return false;
        if (!(tokenizer_accept(text, "{") ? read_block : read_global)(text, level, word))
            return false;
    }
    return true;
}

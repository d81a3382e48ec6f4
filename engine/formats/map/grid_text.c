// `#` is the usual wall, so only two slashes start a comment. A line belongs to the legend when `=`
// follows its first character.
#include "formats/map/grid_text.h"

#include "formats/map/wall_map.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const Syntax SYNTAX = {.comments = COMMENTS_SLASHES, .punctuation = "="};

typedef struct {
    Tokenizer text;
    GridPlan *plan;
    GridImageLoader *load;
    const char *first_line;
    bool slash_is_cell; // so that two in a row are cells, and no comment
} Reader;

static bool accept_map_line(Tokenizer *text) {
    const char *start = text->at;
    if ((tokenizer_accept(text, "map") || tokenizer_accept(text, "map:")) &&
        !tokenizer_more_on_line(text))
        return true;
    text->at = start;
    return false;
}

bool grid_text_has_map(const void *bytes, size_t size) {
    Tokenizer text;
    Error error;
    Syntax with_wall_map_comments = {.comments = COMMENTS_SLASHES | COMMENTS_BLOCK};
    if (!tokenizer_open(&text, "", bytes, size, with_wall_map_comments, &error)) return false;
    while (tokenizer_more(&text)) {
        if (accept_map_line(&text)) return true;
        if (tokenizer_try_line_end(&text)) continue;
        while (tokenizer_more_on_line(&text))
            tokenizer_word(&text);
    }
    return false;
}

// A word, or anything in quotes.
static bool read_text(Tokenizer *text, const char *what, Token *token) {
    if (!tokenizer_more_on_line(text)) return tokenizer_fail_expected(text, what);
    if (*text->at == '"') return tokenizer_string(text, what, token);
    *token = tokenizer_word(text);
    return true;
}

static bool read_number(Reader *reader, const GridSetting *setting) {
    Tokenizer *text = &reader->text;
    double number;
    Error error;
    if (!tokenizer_more_on_line(text)) return tokenizer_fail_expected(text, "a number");
    return tokenizer_number(text, "a number", &number) &&
           (grid_plan_set(reader->plan, setting, number, &error) ||
            tokenizer_fail(text, "%s", error.message));
}

// An image, a colour, or both. The look holds its image even if this fails.
static bool read_look(Reader *reader, GridLook *look) {
    Tokenizer *text = &reader->text;
    if (look->given) return tokenizer_fail(text, "this is set twice");
    *look = (GridLook){.color = COLOR_WHITE, .given = true};
    do {
        Token token;
        char word[1024];
        if (!read_text(text, "an image or a colour such as 80C0FF", &token)) return false;
        if (token.length >= sizeof word || memchr(token.text, 0, token.length))
            return tokenizer_fail(text, "'%.*s' cannot be a file's name", TOKEN_PRINT(token));
        snprintf(word, sizeof word, "%.*s", (int)token.length, token.text);
        if (color_from_hex(token, &look->color)) continue;
        if (look->image)
            return tokenizer_fail(text, "expected a colour such as 80C0FF, found '%s'", word);
        Error error;
        look->image = reader->load(text->name, word, &error);
        if (!look->image) return tokenizer_fail(text, "%s", error.message);
    } while (tokenizer_more_on_line(text));
    return true;
}

static bool read_facing(Tokenizer *text, double *yaw) {
    static const char *const compass[] = {"east", "north", "west", "south"};
    if (!tokenizer_more_on_line(text)) return true;
    for (size_t i = 0; i < COUNT_OF(compass); i++) {
        if (!tokenizer_accept(text, compass[i])) continue;
        *yaw = (double)i * M_PI / 2;
        return true;
    }
    if (!tokenizer_number(text, "east, north, west, south or degrees", yaw)) return false;
    *yaw = fmod(*yaw, 360) * M_PI / 180;
    return true;
}

static bool read_meaning(Reader *reader, LegendEntry *entry) {
    Tokenizer *text = &reader->text;
    bool more = tokenizer_more_on_line(text);
    while (more && legend_role_names[entry->role] &&
           !tokenizer_accept(text, legend_role_names[entry->role]))
        entry->role++;
    if (!more || !legend_role_names[entry->role])
        return tokenizer_fail_expected(text, "wall, door, empty, start or object");
    switch (entry->role) {
    case ROLE_EMPTY: return true;
    case ROLE_START: return read_facing(text, &entry->yaw);
    case ROLE_OBJECT:
        return read_text(text, "the object's type", &entry->type) && read_facing(text, &entry->yaw);
    default: return !tokenizer_more_on_line(text) || read_look(reader, &entry->look);
    }
}

static bool read_entry(Reader *reader, Symbol symbol) {
    LegendEntry entry = {.symbol = symbol};
    reader->slash_is_cell |= symbol.text[0] == '/';
    Error error;
    bool defined =
        read_meaning(reader, &entry) && (grid_plan_define(reader->plan, &entry, &error) ||
                                         tokenizer_fail(&reader->text, "%s", error.message));
    shared_release(entry.look.image);
    return defined;
}

// A mistyped setting has a value, and a legend's line starts with one character.
static bool skip_title(Tokenizer *text, Token first_word) {
    Tokenizer ahead = *text;
    size_t words = 0;
    bool has_value = false;
    for (; tokenizer_more_on_line(&ahead); words++) {
        Color color;
        Token word = tokenizer_word(&ahead);
        if (strchr("=\"", *word.text)) return false;
        has_value |= isdigit((uint8_t)*word.text) || color_from_hex(word, &color) ||
                     memchr(word.text, '.', word.length - 1);
    }
    if (first_word.length < 2 || !isalpha((uint8_t)*first_word.text) || (has_value && words < 3))
        return false;
    text->at = ahead.at;
    return true;
}

static bool read_setting(Reader *reader) {
    Tokenizer *text = &reader->text;
    GridPlan *plan = reader->plan;
    Token word = tokenizer_word(text);
    if (word.length > 1 && word.text[word.length - 1] == ':') word.length--;
    bool assigns = tokenizer_more_on_line(text) && tokenizer_accept(text, "=");

    if (token_is(word, "legend")) return true;
    if (token_is(word, "name")) return read_text(text, "a name in quotes", &plan->name);
    if (token_is(word, "floor")) return read_look(reader, &plan->floor);
    if (token_is(word, "ceiling")) return read_look(reader, &plan->ceiling);
    if (token_is(word, "sky")) return read_look(reader, &plan->sky);
    for (const GridSetting *setting = grid_settings; setting->name; setting++)
        if (token_is(word, setting->name)) return read_number(reader, setting);
    if (word.text == reader->first_line && !assigns && skip_title(text, word)) return true;
    return tokenizer_fail_at(text, word.text,
                             "'%.*s' is no setting (name, size, height, floor, ceiling, sky, "
                             "light, shade). A legend's line is like `# = wall`, a title or "
                             "comment starts with //, and the rows follow a line that says `map`",
                             TOKEN_PRINT(word));
}

static bool read_line(Reader *reader) {
    Tokenizer *text = &reader->text;
    const char *start = text->at;
    Token rest = {start, (size_t)(text->end - start)};
    Symbol symbol = symbol_take(&rest);
    text->at = rest.text;
    bool in_legend = tokenizer_more_on_line(text) && tokenizer_accept(text, "=");
    if (!in_legend) text->at = start;
    if (!(in_legend ? read_entry(reader, symbol) : read_setting(reader))) return false;
    return !tokenizer_more_on_line(text) || tokenizer_fail_expected(text, "the line's end");
}

// Keeps the spaces before the row, and drops those and any comment after it.
static Token read_row(Tokenizer *text) {
    Token row = {text->at, 0};
    while (tokenizer_more_on_line(text)) {
        tokenizer_word(text);
        row.length = (size_t)(text->at - row.text);
    }
    return row;
}

static void remove_common_indent(GridPlan *plan) {
    GridRow *rows = plan->rows.items;
    size_t indent = 0;
    while (indent < rows->text.length && isblank((uint8_t)rows->text.text[indent]))
        indent++;
    for (size_t i = 1; i < plan->rows.count; i++) {
        size_t same = 0;
        while (same < MIN(indent, rows[i].text.length) &&
               rows[i].text.text[same] == rows->text.text[same])
            same++;
        indent = same;
    }
    for (size_t i = 0; i < plan->rows.count; i++) {
        rows[i].text = (Token){rows[i].text.text + indent, rows[i].text.length - indent};
        rows[i].indent = indent;
    }
}

// One row past the limit is enough for the builder to refuse.
static bool read_rows(Tokenizer *text, GridPlan *plan) {
    size_t line = tokenizer_line(text, text->at);
    while (text->at < text->end && plan->rows.count <= GRID_MAX_SIDE) {
        tokenizer_skip_line(text);
        GridRow row = {.text = read_row(text), .line = ++line};
        if (row.text.length && !array_push(&plan->rows, row)) return fail_memory(text->error);
    }
    if (!plan->rows.count) return tokenizer_fail_expected(text, "the map's rows");
    remove_common_indent(plan);
    return true;
}

bool grid_text_read(const char *name, const void *bytes, size_t size, GridImageLoader *load,
                    GridPlan *plan, Error *error) {
    Reader reader = {.plan = plan, .load = load};
    Tokenizer *text = &reader.text;
    if (!tokenizer_open(text, name, bytes, size, SYNTAX, error)) return false;
    if (tokenizer_more(text)) reader.first_line = text->at;
    while (tokenizer_more(text)) {
        if (accept_map_line(text)) {
            if (reader.slash_is_cell) text->comments = 0;
            return read_rows(text, plan);
        }
        if (!read_line(&reader)) return false;
    }
    return tokenizer_fail_expected(text, "a line that says `map`, and then the rows");
}

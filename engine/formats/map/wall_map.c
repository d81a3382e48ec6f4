// Each line is read whole or refused, so a missing or extra field cannot shift into the next wall.
#include "formats/map/wall_map.h"

#include "base/bytes.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Tokenizer *text;
    World *world;
    WallMapTextures *textures;
    bool only_counts;
    size_t wall_count;
} Reader;

bool color_from_hex(Token token, Color *color) {
    if (token.length == 7 && token.text[0] == '#') token = (Token){token.text + 1, 6};
    if (token.length != 6) return false;
    Color value = 0;
    for (size_t i = 0; i < token.length; i++) {
        int digit = tolower((unsigned char)token.text[i]);
        if (!isxdigit(digit)) return false;
        value = value << 4 | (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    *color = COLOR_BLACK | value;
    return true;
}

static bool at_separator(const Tokenizer *text) {
    return *text->at == ',' || *text->at == ';' || *text->at == ':' || *text->at == '=';
}

// Steps over separators. False at the end of the line.
static bool has_field(Tokenizer *text) {
    while (tokenizer_more_on_line(text)) {
        if (!at_separator(text)) return true;
        text->at++;
    }
    return false;
}

// Steps over one separator alone, since two in a row stand for a field that is missing.
static bool expect_field(Tokenizer *text, const char *what) {
    if (tokenizer_more_on_line(text) && at_separator(text)) text->at++;
    return tokenizer_more_on_line(text) || tokenizer_fail(text, "the line ends before %s", what);
}

static bool read_number(Tokenizer *text, const char *what, double *number) {
    if (!expect_field(text, what) || !tokenizer_number(text, what, number)) return false;
    return fabs(*number) <= BSP_MAX_COORDINATE ||
           tokenizer_fail(text, "%s is beyond %g", what, BSP_MAX_COORDINATE);
}

// Where a field must come, #RRGGBB is a colour and no comment.
static bool accept_hash_color(Tokenizer *text, Token *word) {
    const char *at = text->at;
    while (at < text->end && *at && strchr(" \t,;:=", *at))
        at++;
    Color color;
    *word = (Token){at, sizeof "#RRGGBB" - 1};
    size_t left = (size_t)(text->end - at);
    if (left < word->length || !color_from_hex(*word, &color) ||
        (left > word->length && isalnum((uint8_t)at[word->length])))
        return false;
    text->at = at + word->length;
    return true;
}

static bool read_word(Tokenizer *text, const char *what, Token *word) {
    if (accept_hash_color(text, word)) return true;
    if (!expect_field(text, what)) return false;
    if (*text->at != '"') {
        *word = tokenizer_word(text);
        return true;
    }
    const char *start = text->at;
    if (!tokenizer_string(text, what, word)) return false;
    return (!memchr(word->text, '\n', word->length) && !memchr(word->text, '\r', word->length)) ||
           tokenizer_fail_at(text, start, "the quotes around %s are not closed", what);
}

static bool is_path(Token word) {
    return memchr(word.text, '.', word.length) && !memchr(word.text, '\0', word.length) &&
           isalpha((unsigned char)word.text[word.length - 1]);
}

static bool find_texture(Reader *reader, Token path, int32_t *slot) {
    WallMapTextures *textures = reader->textures;
    for (*slot = 0; *slot < textures->count; ++*slot) {
        Token known = textures->paths[*slot];
        if (known.length == path.length && memcmp(known.text, path.text, path.length) == 0)
            return true;
    }
    if (textures->count == WALL_MAP_MAX_TEXTURES)
        return tokenizer_fail(reader->text, "a wall map may name at most %d images",
                              WALL_MAP_MAX_TEXTURES);
    textures->paths[textures->count++] = path;
    return true;
}

// A colour, an image with an optional scale, or a colour and then those.
static bool read_surface(Reader *reader, Surface *surface) {
    Tokenizer *text = reader->text;
    Token word;
    *surface = surface_default();
    if (!read_word(text, "the colour", &word)) return false;
    if (token_is(word, "sky")) {
        surface->kind = SURFACE_SKY;
        return true;
    }
    if (color_from_hex(word, &surface->color)) {
        if (!has_field(text)) return true;
        if (!read_word(text, "the image", &word)) return false;
        if (!is_path(word))
            return tokenizer_fail(text, "expected an image file or the line's end, found '%.*s'",
                                  TOKEN_PRINT(word));
    } else if (!is_path(word)) {
        return tokenizer_fail(text, "expected a colour (\"RRGGBB\") or an image file, found '%.*s'",
                              TOKEN_PRINT(word));
    }
    double scale = 1;
    if (has_field(text) && !read_number(text, "the texture's scale", &scale)) return false;
    surface->scale[0] = surface->scale[1] = (float)scale;
    return find_texture(reader, word, &surface->texture);
}

static bool read_wall(Reader *reader) {
    Tokenizer *text = reader->text;
    Error error;
    if (!world_check_wall_count(++reader->wall_count, &error))
        return tokenizer_fail(text, "%s", error.message);
    if (reader->only_counts && tokenizer_try_line_end(text)) return true;
    Wall wall = wall_default((Segment){0});
    Segment *ends = &wall.segment;
    int64_t id;
    if (!tokenizer_integer(text, "a wall's id, or start, height, floor, ceiling or sky", INT32_MIN,
                           INT32_MAX, &id) ||
        !read_number(text, "x1", &ends->x1) || !read_number(text, "y1", &ends->y1) ||
        !read_number(text, "x2", &ends->x2) || !read_number(text, "y2", &ends->y2) ||
        !read_surface(reader, &wall.middle))
        return false;
    wall.id = (int32_t)id;
    return reader->only_counts || world_add_wall(reader->world, &wall, &error) >= 0 ||
           tokenizer_fail(text, "%s", error.message);
}

static bool read_start(Tokenizer *text, World *world) {
    world->start.given = true;
    return read_number(text, "the start's x", &world->start.x) &&
           read_number(text, "the start's y", &world->start.y) &&
           (!has_field(text) || read_number(text, "the start's yaw", &world->start.yaw));
}

static bool read_height(Tokenizer *text, Sector *sector) {
    double height;
    if (!read_number(text, "the height", &height)) return false;
    sector->ceiling_height = (float)height;
    return height > 0 || tokenizer_fail(text, "the height must be above 0");
}

static bool read_sky(Reader *reader) {
    World *world = reader->world;
    Surface sky;
    if (!read_surface(reader, &sky)) return false;
    world->sky = sky.texture;
    world->sky_color = sky.color;
    world->sectors.items->ceiling.kind = SURFACE_SKY;
    return true;
}

static bool read_line(Reader *reader) {
    Tokenizer *text = reader->text;
    Sector *sector = reader->world->sectors.items;
    if (!isalpha((unsigned char)*text->at)) return read_wall(reader);
    if (tokenizer_accept(text, "start")) return read_start(text, reader->world);
    if (tokenizer_accept(text, "height")) return read_height(text, sector);
    if (tokenizer_accept(text, "floor")) return read_surface(reader, &sector->floor);
    if (tokenizer_accept(text, "ceiling")) return read_surface(reader, &sector->ceiling);
    if (tokenizer_accept(text, "sky")) return read_sky(reader);
    return read_wall(reader);
}

// Words that could not be a damaged wall or setting: a title, or the names of the columns.
static bool skip_heading(Tokenizer *text) {
    static const char *const settings[] = {"start", "height", "floor", "ceiling", "sky"};
    const char *start = text->at;
    bool is_heading = true;
    for (int words = 0, numbers = 0; is_heading && has_field(text); words++) {
        double number;
        if (tokenizer_try_number(text, &number)) {
            is_heading = words > 0 && ++numbers < 2;
            continue;
        }
        Token word = tokenizer_word(text);
        is_heading =
            word.length && word.text[0] != '"' && !bytes_find(word.text, word.length, "/*", 2);
        for (size_t i = 0; i < COUNT_OF(settings) && words == 0; i++)
            is_heading = is_heading && !token_is(word, settings[i]);
    }
    if (!is_heading) text->at = start;
    return is_heading;
}

static bool read_lines(Reader *reader) {
    Tokenizer *text = reader->text;
    bool begun = false;
    while (tokenizer_more(text)) {
        if (!has_field(text) || (!begun && skip_heading(text))) continue;
        begun = true;
        if (!read_line(reader)) return false;
        if (has_field(text)) return tokenizer_fail_expected(text, "the end of the line");
    }
    return reader->wall_count ||
           tokenizer_fail(text, "there are no walls: expected lines of id x1 y1 x2 y2 \"RRGGBB\"");
}

// A wall takes ten times the memory of its line, so a map that may have too many is counted first.
static bool check_count(Reader reader) {
    Tokenizer text = *reader.text;
    if ((size_t)(text.end - text.at) <= BSP_MAX_WALLS * strlen("1 0 0 0 0 sky")) return true;
    reader.text = &text;
    reader.only_counts = true;
    bool read = read_lines(&reader);
    reader.textures->count = 0;
    // Any other fault waits for the real reading, which may meet an earlier one.
    return read || reader.wall_count <= BSP_MAX_WALLS;
}

bool wall_map_read(Tokenizer *text, const char *name, const void *bytes, size_t size, World *world,
                   WallMapTextures *textures, Error *error) {
    Syntax syntax = {COMMENTS_HASH | COMMENTS_SLASHES | COMMENTS_BLOCK, ",;:="};
    Reader reader = {.text = text, .world = world, .textures = textures};
    Sector sector = sector_default();
    textures->count = 0;
    world->open = true;
    return tokenizer_open(text, name, bytes, size, syntax, error) &&
           world_add_sector(world, &sector, error) >= 0 && check_count(reader) &&
           read_lines(&reader);
}

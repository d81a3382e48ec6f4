// engine.luadata: parses the data part of Lua, an optional `return` and then one constant or table
// constructor. It is in C so that whatever a script can write within the time limit, it can read.
// Each reader pushes one value, or returns false with `cause` set and `at` on the fault.
#include "api/system/luadata.h"

#include "api/core/modules.h"

#include <ctype.h>
#include <lauxlib.h>
#include <math.h>
#include <string.h>

enum { DEEPEST = 100, LONGEST_NUMBER = 200 };

// As in any Lua string, a NUL follows the text, so one byte ahead can always be read.
typedef struct {
    lua_State *L;
    const char *at, *end, *cause;
} Parser;

static bool refuse(Parser *parser, const char *at, const char *cause) {
    parser->at = at;
    parser->cause = cause;
    return false;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static const char *after_line_end(const char *at) {
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

static const char *after_blanks(const char *at) {
    while (isspace((unsigned char)*at))
        at++;
    return at;
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// The length of a long bracket such as [==[ or ]], or 0.
static size_t bracket_length(const char *at, char bracket) {
    if (*at != bracket) return 0;
    size_t level = strspn(at + 1, "=");
    return at[level + 1] == bracket ? level + 2 : 0;
}

// Moves past a long string or comment, and sets `last` to where its text ends.
static bool pass_long_text(Parser *parser, const char **last) {
    size_t length = bracket_length(parser->at, '[');
    for (*last = parser->at + length; *last < parser->end; ++*last) {
        if (bracket_length(*last, ']') != length) continue;
        parser->at = *last + length;
        return true;
    }
    return refuse(parser, parser->at, "this string or comment never ends");
}

static bool skip(Parser *parser) {
    for (const char *last;;) {
        parser->at = after_blanks(parser->at);
        if (parser->at[0] != '-' || parser->at[1] != '-') return true;
        parser->at += 2;
        if (bracket_length(parser->at, '[')) {
            if (!pass_long_text(parser, &last)) return false;
        } else {
            while (parser->at < parser->end && !is_line_end(*parser->at))
                parser->at++;
        }
    }
}

static bool expect(Parser *parser, char symbol, const char *cause) {
    if (!skip(parser)) return false;
    if (*parser->at != symbol) return refuse(parser, parser->at, cause);
    parser->at++;
    return true;
}

static bool read_long_string(Parser *parser) {
    const char *at = parser->at + bracket_length(parser->at, '['), *last;
    if (!pass_long_text(parser, &last)) return false;
    luaL_Buffer text;
    luaL_buffinit(parser->L, &text);
    if (is_line_end(*at)) at = after_line_end(at);
    for (; at < last; at = is_line_end(*at) ? after_line_end(at) : at + 1)
        luaL_addchar(&text, is_line_end(*at) ? '\n' : *at);
    luaL_pushresult(&text);
    return true;
}

static int hex_value(char digit) {
    return digit <= '9' ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

// Starts just after the backslash. Returns the byte, or -1.
static int read_escape(const char **next) {
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    const char *at = *next;
    if (isdigit((unsigned char)*at)) {
        int value = 0;
        while (*next < at + 3 && isdigit((unsigned char)**next))
            value = value * 10 + *(*next)++ - '0';
        return value < 256 ? value : -1;
    }
    if (*at == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
        *next += 3;
        return hex_value(at[1]) * 16 + hex_value(at[2]);
    }
    *next = after_line_end(at);
    if (is_line_end(*at)) return '\n';
    const char *letter = *at ? strchr(letters, *at) : NULL;
    return letter ? meanings[letter - letters] : -1;
}

static bool read_string(Parser *parser) {
    const char *at = parser->at, quote = *at++;
    luaL_Buffer text;
    luaL_buffinit(parser->L, &text);
    while (*at != quote) {
        if (at == parser->end || is_line_end(*at))
            return refuse(parser, at, "this string never ends");
        const char *start = at++;
        int byte = *start == '\\' ? read_escape(&at) : (unsigned char)*start;
        if (byte < 0) return refuse(parser, start, "unknown escape in a string");
        luaL_addchar(&text, (char)byte);
    }
    luaL_pushresult(&text);
    parser->at = at + 1;
    return true;
}

static bool push_word(lua_State *L, const char *word) {
    static const struct {
        const char *text;
        double value;
    } quotients[] = {{"1/0", INFINITY}, {"-1/0", -INFINITY}, {"0/0", NAN}};
    if (lua_stringtonumber(L, word)) return true;
    for (size_t i = 0; i < COUNT_OF(quotients); i++) {
        if (strcmp(word, quotients[i].text) != 0) continue;
        lua_pushnumber(L, quotients[i].value);
        return true;
    }
    if (strcmp(word, "nil") == 0)
        lua_pushnil(L);
    else if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        lua_pushboolean(L, *word == 't');
    else
        return false;
    return true;
}

static bool read_word(Parser *parser) {
    char word[LONGEST_NUMBER + 1];
    size_t length = 0;
    for (const char *at = parser->at; length < LONGEST_NUMBER; word[length++] = *at++) {
        bool in_exponent = length > 1 && tolower((unsigned char)at[-1]) == 'e' &&
                           (isdigit((unsigned char)at[-2]) || at[-2] == '.');
        bool is_sign = (*at == '-' && !length) ||
                       ((*at == '-' || *at == '+') && in_exponent && isdigit((unsigned char)at[1]));
        if (!is_sign && !isalnum((unsigned char)*at) && *at != '.' && *at != '/') break;
    }
    word[length] = '\0';
    if (!push_word(parser->L, word))
        return refuse(parser, parser->at, "expected a number, a string, true, false or a table");
    parser->at += length;
    return true;
}

static bool read_value(Parser *parser, int depth);

// An item of the list gets the key after `*length`.
static bool read_key(Parser *parser, int depth, lua_Integer *length) {
    lua_State *L = parser->L;
    const char *start = parser->at, *end = start;
    if (*start == '[' && start[1] != '[' && start[1] != '=') {
        parser->at++;
        if (!read_value(parser, depth)) return false;
        if (lua_isnil(L, -1) || !lua_rawequal(L, -1, -1))
            return refuse(parser, start, "this cannot be a key");
        return expect(parser, ']', "expected ']'") && expect(parser, '=', "expected '='");
    }
    while (!isdigit((unsigned char)*start) && is_name_byte(*end))
        end++;
    if (end > start && *after_blanks(end) == '=') {
        lua_pushlstring(L, start, (size_t)(end - start));
        parser->at = after_blanks(end) + 1;
    } else {
        lua_pushinteger(L, ++*length);
    }
    return true;
}

static bool read_table(Parser *parser, int depth) {
    if (depth > DEEPEST) return refuse(parser, parser->at, "tables are nested more than 100 deep");
    luaL_checkstack(parser->L, 8, NULL);
    lua_newtable(parser->L);
    lua_Integer length = 0;
    do {
        parser->at++;
        if (!skip(parser)) return false;
        if (*parser->at == '}') break;
        if (!read_key(parser, depth + 1, &length) || !read_value(parser, depth + 1) ||
            !skip(parser))
            return false;
        lua_rawset(parser->L, -3);
    } while (*parser->at == ',' || *parser->at == ';');
    return expect(parser, '}', "expected '}'");
}

static bool read_value(Parser *parser, int depth) {
    if (!skip(parser)) return false;
    if (*parser->at == '{') return read_table(parser, depth);
    if (*parser->at == '"' || *parser->at == '\'') return read_string(parser);
    return bracket_length(parser->at, '[') ? read_long_string(parser) : read_word(parser);
}

static bool read_whole(Parser *parser) {
    if (strncmp(parser->at, "\xEF\xBB\xBF", 3) == 0) parser->at += 3;
    if (!skip(parser)) return false;
    if (strncmp(parser->at, "return", 6) == 0 && !is_name_byte(parser->at[6])) parser->at += 6;
    if (!read_value(parser, 1) || !skip(parser)) return false;
    return parser->at == parser->end || refuse(parser, parser->at, "expected the end of the file");
}

void api_push_lua_data(lua_State *L, const char *text, size_t size, const char *name) {
    Parser parser = {L, text, text + size, NULL};
    if (read_whole(&parser)) return;
    size_t line = 1;
    for (const char *at = text; at < parser.at; at = after_line_end(at))
        line += is_line_end(*at);
    Error error;
    error_set(&error, "%s:%zu: %s", name, line, parser.cause);
    api_raise(L, &error);
}

static int decode(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    api_push_lua_data(L, text, size, luaL_optstring(L, 2, "data"));
    return 1;
}

void api_open_luadata(lua_State *L) {
    static const luaL_Reg functions[] = {{"decode", decode}, {NULL, NULL}};
    api_register(L, "luadata", functions);
}

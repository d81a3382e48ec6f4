// engine.json, on YAJL. Tables are read raw, so no script runs meanwhile.
#include "api/system/json.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/object.h"
#include "base/array.h"
#include "formats/json/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_gen.h>

// The registry's key for a weak set of the tables that were decoded from {}.
static const char empty_objects;

typedef struct {
    Shared shared;
    JsonDocument document;
} HeldDocument;

static void destroy_document(void *object) {
    json_free(&((HeldDocument *)object)->document);
    memory_free(object);
}

static void mark_as_object(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &empty_objects);
    lua_pushvalue(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static void push_value(lua_State *L, const Json *value) {
    bool is_object = value->kind == JSON_OBJECT;
    switch (value->kind) {
    case JSON_NULL: lua_pushnil(L); return;
    case JSON_BOOLEAN: lua_pushboolean(L, value->boolean); return;
    case JSON_STRING: lua_pushlstring(L, value->string, value->count); return;
    case JSON_NUMBER:
        value->is_integer ? lua_pushinteger(L, value->integer) : lua_pushnumber(L, value->number);
        return;
    default: break;
    }
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, is_object ? 0 : (int)value->count, is_object ? (int)value->count : 0);
    bool is_empty = true;
    for (uint32_t i = 0; i < value->count; i++) {
        const Json *item = &value->items[i];
        if (is_object)
            lua_pushlstring(L, item->key, item->key_length);
        else
            lua_pushinteger(L, i + 1);
        push_value(L, item);
        lua_rawset(L, -3);
        is_empty &= item->kind == JSON_NULL;
    }
    if (is_object && is_empty) mark_as_object(L);
}

void api_push_json(lua_State *L, const char *text, size_t size, const char *name) {
    HeldDocument *held = object_push_new(L, &private_type, sizeof *held, destroy_document);
    lua_toclose(L, -1);
    int handle = lua_gettop(L);
    Error error;
    if (!json_read(&held->document, text, size, name, &error)) api_raise(L, &error);
    push_value(L, &held->document.root);
    lua_closeslot(L, handle);
    lua_replace(L, handle);
}

static int decode(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    api_push_json(L, text, size, luaL_optstring(L, 2, "JSON"));
    return 1;
}

typedef struct {
    const char *text;
    size_t length;
} Key;

typedef struct {
    Shared shared;
    yajl_gen generator;
    ARRAY(char) text;
    bool out_of_memory;
} Encoder;

static void destroy_encoder(void *object) {
    Encoder *encoder = object;
    if (encoder->generator) yajl_gen_free(encoder->generator);
    array_free(&encoder->text);
    memory_free(encoder);
}

static void append(void *context, const char *text, size_t length) {
    Encoder *encoder = context;
    encoder->out_of_memory |= !array_reserve(&encoder->text, length + 1);
    if (encoder->out_of_memory) return;
    memcpy(encoder->text.items + encoder->text.count, text, length);
    encoder->text.count += length;
}

// With the fewest digits that read back as the same number, and of the same subtype.
static void encode_number(lua_State *L, Encoder *encoder) {
    if (lua_isinteger(L, -1)) {
        yajl_gen_integer(encoder->generator, lua_tointeger(L, -1));
        return;
    }
    double number = lua_tonumber(L, -1);
    if (!isfinite(number)) luaL_error(L, "JSON cannot hold infinity or NaN");
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    if (!strpbrk(text, ".e")) memcpy(text + strlen(text), ".0", sizeof ".0");
    yajl_gen_number(encoder->generator, text, strlen(text));
}

static void encode_string(lua_State *L, Encoder *encoder, const char *text, size_t length) {
    if (yajl_gen_string(encoder->generator, (const unsigned char *)text, length))
        luaL_error(L, "JSON cannot hold a string that is not UTF-8");
}

static int compare_keys(const void *first, const void *second) {
    const Key *a = first, *b = second;
    int order = memcmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static void encode_value(lua_State *L, Encoder *encoder, int depth);

// The keys are first copied to a list, where a finalizer cannot take them away.
static void encode_object(lua_State *L, Encoder *encoder, size_t most, int depth) {
    int table = lua_gettop(L);
    Key *keys = api_push_scratch(L, most, sizeof *keys);
    lua_createtable(L, (int)most, 0);
    size_t count = 0;
    for (lua_pushnil(L); count < most && lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) continue;
        keys[count].text = lua_tolstring(L, -2, &keys[count].length);
        lua_pushvalue(L, -2);
        lua_rawseti(L, table + 2, (lua_Integer)++count);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    yajl_gen_map_open(encoder->generator);
    for (size_t i = 0; i < count; i++) {
        encode_string(L, encoder, keys[i].text, keys[i].length);
        lua_pushlstring(L, keys[i].text, keys[i].length);
        lua_rawget(L, table);
        encode_value(L, encoder, depth);
    }
    yajl_gen_map_close(encoder->generator);
    lua_settop(L, table);
}

static bool is_marked_as_object(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &empty_objects);
    lua_pushvalue(L, -2);
    bool is_marked = lua_rawget(L, -2) != LUA_TNIL;
    lua_pop(L, 2);
    return is_marked;
}

static void encode_table(lua_State *L, Encoder *encoder, int depth) {
    enum { MOST_NULLS_AN_ITEM = 16 };
    if (depth > JSON_MAX_DEPTH)
        luaL_error(L, "tables are nested more than %d deep, or one holds itself", JSON_MAX_DEPTH);
    luaL_checkstack(L, 8, NULL);
    lua_Integer names = 0, items = 0, last = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_Integer index = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (index < 1 && lua_type(L, -2) != LUA_TSTRING)
            luaL_error(L, "JSON's keys are strings, or whole numbers from 1 on, and not %s",
                       luaL_tolstring(L, -2, NULL));
        ++*(index > 0 ? &items : &names);
        last = MAX(last, index);
    }
    if (names && items) luaL_error(L, "JSON cannot hold a table with both list items and names");
    if (last > items * MOST_NULLS_AN_ITEM)
        luaL_error(L, "a list with %I items reaches as far as %I: give it strings for keys", items,
                   last);
    if (names || (!items && is_marked_as_object(L))) {
        encode_object(L, encoder, (size_t)names, depth);
        return;
    }
    yajl_gen_array_open(encoder->generator);
    for (lua_Integer i = 1; i <= last; i++) {
        lua_rawgeti(L, -1, i);
        encode_value(L, encoder, depth);
    }
    yajl_gen_array_close(encoder->generator);
}

// Pops it.
static void encode_value(lua_State *L, Encoder *encoder, int depth) {
    switch (lua_type(L, -1)) {
    case LUA_TNIL: yajl_gen_null(encoder->generator); break;
    case LUA_TBOOLEAN: yajl_gen_bool(encoder->generator, lua_toboolean(L, -1)); break;
    case LUA_TNUMBER: encode_number(L, encoder); break;
    case LUA_TSTRING: encode_string(L, encoder, lua_tostring(L, -1), lua_rawlen(L, -1)); break;
    case LUA_TTABLE: encode_table(L, encoder, depth + 1); break;
    default: luaL_error(L, "JSON cannot hold a %s", luaL_typename(L, -1));
    }
    api_check_memory(L, !encoder->out_of_memory);
    lua_pop(L, 1);
}

static int encode(lua_State *L) {
    luaL_checkany(L, 1);
    bool indents = check_options(L, 2, (const char *const[]){"indent", NULL}) &&
                   field_boolean(L, 2, "indent", false);
    Encoder *encoder = object_push_new(L, &private_type, sizeof *encoder, destroy_encoder);
    lua_toclose(L, -1);
    encoder->generator = yajl_gen_alloc(NULL);
    api_check_memory(L, encoder->generator);
    yajl_gen_config(encoder->generator, yajl_gen_print_callback, append, encoder);
    yajl_gen_config(encoder->generator, yajl_gen_validate_utf8, true);
    yajl_gen_config(encoder->generator, yajl_gen_beautify, indents);
    lua_pushvalue(L, 1);
    encode_value(L, encoder, 0);
    lua_pushlstring(L, encoder->text.items, encoder->text.count);
    return 1;
}

void api_open_json(lua_State *L) {
    static const luaL_Reg functions[] = {{"decode", decode}, {"encode", encode}, {NULL, NULL}};
    api_register(L, "json", functions);
    api_push_weak_table(L, "k");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &empty_objects);
}

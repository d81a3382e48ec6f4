// Parses Tiled's files for lib/tiled.lua, which makes the world. A game can replace that module, so
// it gets only files that are Tiled's, and only a name that such a file holds brings an asset.
#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/results.h"
#include "api/system/json.h"
#include "api/system/luadata.h"
#include "api/world/grid.h"
#include "api/world/world.h"
#include "formats/map/tiled_layer.h"
#include "formats/xml/xml.h"

#include <string.h>

typedef struct {
    Shared shared;
    XmlDocument document;
} HeldXml;

static void destroy_xml(void *object) {
    xml_free(&((HeldXml *)object)->document);
    memory_free(object);
}

static void push_element(lua_State *L, const XmlElement *element) {
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, 0, 4);
    store_string(L, "tag", element->name);
    store_string(L, "text", element->text);
    store_integer(L, "line", (lua_Integer)element->line);
    lua_newtable(L);
    for (const char **pair = element->attributes; *pair; pair += 2)
        store_string(L, pair[0], pair[1]);
    lua_setfield(L, -2, "attributes");
}

// The open elements are on the stack, and each lists its children.
static void push_xml(lua_State *L, const FileData *file, const char *path) {
    HeldXml *held = object_push_new(L, &private_type, sizeof *held, destroy_xml);
    lua_toclose(L, -1);
    int handle = lua_gettop(L);
    Error error;
    if (!xml_read(&held->document, file->bytes, file->size, path, &error)) api_raise(L, &error);
    for (size_t i = 0; i < held->document.elements.count; i++) {
        const XmlElement *element = &held->document.elements.items[i];
        lua_settop(L, handle + element->depth);
        push_element(L, element);
        if (element->depth == 0) continue;
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, (lua_Integer)lua_rawlen(L, -3) + 1);
    }
    lua_settop(L, handle + 1);
    lua_closeslot(L, handle);
    lua_replace(L, handle);
}

static bool has_field(lua_State *L, const char *name, const char *value) {
    int type = lua_getfield(L, -1, name);
    bool has =
        value ? type == LUA_TSTRING && strcmp(lua_tostring(L, -1), value) == 0 : type != LUA_TNIL;
    lua_pop(L, 1);
    return has;
}

// Pushes what the file holds, and gives the name of its format.
static const char *push_root(lua_State *L, const char *path) {
    const FileData *file = api_push_file(L, path);
    lua_toclose(L, -1);
    int handle = lua_gettop(L);
    const char *format = "xml";
    if (path_has_extension(path, (const char *const[]){"lua", NULL})) {
        format = "lua";
        api_push_lua_data(L, file->bytes, file->size, path);
    } else if (path_has_extension(path, (const char *const[]){"json", "tmj", "tsj", "tj", NULL})) {
        format = "json";
        api_push_json(L, file->bytes, file->size, path);
    } else {
        push_xml(L, file, path);
    }
    if (!lua_istable(L, -1) || !(has_field(L, "tilewidth", NULL) ||
                                 has_field(L, "type", "template") || has_field(L, "tag", "map") ||
                                 has_field(L, "tag", "tileset") || has_field(L, "tag", "template")))
        luaL_error(L, "%s: not a file from Tiled", path);
    lua_closeslot(L, handle);
    lua_replace(L, handle);
    return format;
}

// Adds to the set each string in the table on top. The parsers limit its depth.
static void collect_strings(lua_State *L, int set) {
    luaL_checkstack(L, 4, NULL);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_istable(L, -1)) collect_strings(L, set);
        if (lua_type(L, -1) != LUA_TSTRING) continue;
        lua_pushvalue(L, -1);
        lua_pushboolean(L, true);
        lua_rawset(L, set);
    }
}

// The upvalues of this and the next are the file's strings and its path.
static int find_reference(lua_State *L) {
    const char *name = check_path(L, 1), *owner = lua_tostring(L, lua_upvalueindex(2));
    Path path;
    lua_pushvalue(L, 1);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
        references_follow(owner, name, &path);
    else
        references_find(owner, name, &path);
    lua_pushstring(L, path.text);
    return 1;
}

static void push_file(lua_State *L, const char *path);

static int open_reference(lua_State *L) {
    find_reference(L);
    push_file(L, lua_tostring(L, -1));
    return 1;
}

static int unpack_tiles(lua_State *L) {
    static const char *const packings[] = {"csv", "base64", "zlib", "gzip", "zstd", NULL};
    Token text;
    text.text = luaL_checklstring(L, 1, &text.length);
    TiledPacking packing = check_choice(L, 2, packings, -1);
    int count = (int)check_range(L, 3, 0, TILED_MAX_TILES);
    uint32_t *tiles = api_push_scratch(L, count, sizeof *tiles);
    Error error;
    if (!tiled_unpack(text, packing, tiles, count, &error)) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushinteger(L, tiles[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// Pushes a tiled.File, as lib/tiled/files.lua declares it.
static void push_file(lua_State *L, const char *path) {
    static const luaL_Reg functions[] = {
        {"find", find_reference}, {"open", open_reference}, {"unpack", unpack_tiles}, {NULL, NULL}};
    lua_newtable(L);
    int file = lua_gettop(L);
    lua_newtable(L);
    const char *format = push_root(L, path);
    collect_strings(L, file + 1);
    lua_setfield(L, file, "root");
    lua_pushstring(L, path);
    luaL_setfuncs(L, functions, 2);
    store_string(L, "path", path);
    store_string(L, "format", format);
}

void api_push_tiled_world(lua_State *L, const char *path) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "lib.tiled");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "newWorld");
    push_file(L, path);
    lua_call(L, 1, 1);
    if (!object_test(L, -1, &grid_world_type)) luaL_error(L, "lib.tiled must return a grid world");
}

// engine.world.findTouching. Tables are read and written raw, so no Lua code runs while the one
// shared workspace is in use.
#include "scene/collision/contacts.h"

#include "api/core/modules.h"

#include <math.h>

// The stack: the arguments, the names of the fields, and the object being read.
enum { OBJECTS = 1, PAIRS, WANTED, X, Y, RADIUS, FROM_X, FROM_Y, Z, HEIGHT, OBJECT };
static const char *const field_names[] = {"x", "y", "radius", "fromX", "fromY", "z", "height"};

// In place of the nil on top, looks through the object's __index tables and pushes what it finds.
static int inherit(lua_State *L, int field) {
    enum { DEEPEST_CLASS = 100 };
    int type = LUA_TNIL;
    lua_copy(L, OBJECT, -1);
    for (int depth = 0; type == LUA_TNIL && depth < DEEPEST_CLASS; depth++) {
        if (luaL_getmetafield(L, OBJECT + 1, "__index") != LUA_TTABLE) break;
        lua_replace(L, OBJECT + 1);
        lua_pushvalue(L, field);
        type = lua_rawget(L, OBJECT + 1);
        if (type == LUA_TNIL) lua_pop(L, 1);
    }
    return type;
}

// A `fallback` of NaN makes the field a required one.
static double read_field(lua_State *L, int field, size_t object, double fallback) {
    lua_pushvalue(L, field);
    int type = lua_rawget(L, OBJECT);
    if (type == LUA_TNIL) type = inherit(L, field);
    double number = type == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    lua_settop(L, OBJECT);
    if (isfinite(number)) return number;
    if (type != LUA_TNIL || isnan(fallback))
        luaL_error(L, "object %d: %s must be a finite number", (int)object, lua_tostring(L, field));
    return fallback;
}

static void read_body(lua_State *L, size_t object, Body *body) {
    if (lua_rawgeti(L, OBJECTS, (lua_Integer)object) != LUA_TTABLE)
        luaL_error(L, "object %d must be a table, not %s", (int)object, luaL_typename(L, -1));
    body->to[0] = read_field(L, X, object, NAN);
    body->to[1] = read_field(L, Y, object, NAN);
    body->radius = read_field(L, RADIUS, object, NAN);
    body->from[0] = read_field(L, FROM_X, object, body->to[0]);
    body->from[1] = read_field(L, FROM_Y, object, body->to[1]);
    body->bottom = read_field(L, Z, object, 0);
    body->top = body->bottom + read_field(L, HEIGHT, object, INFINITY);
    if (body->radius < 0) luaL_error(L, "object %d: radius must not be negative", (int)object);
    if (lua_istable(L, WANTED)) lua_rawgeti(L, WANTED, (lua_Integer)object);
    body->wanted = lua_toboolean(L, -1); // with no list, that is the object
    lua_settop(L, OBJECT - 1);
}

static int find_touching(lua_State *L) {
    luaL_checktype(L, OBJECTS, LUA_TTABLE);
    luaL_checktype(L, PAIRS, LUA_TTABLE);
    if (!lua_isnoneornil(L, WANTED)) luaL_checktype(L, WANTED, LUA_TTABLE);
    lua_settop(L, WANTED);
    for (size_t i = 0; i < COUNT_OF(field_names); i++)
        lua_pushstring(L, field_names[i]);

    Contacts *contacts = lua_touserdata(L, lua_upvalueindex(1));
    size_t count = lua_rawlen(L, OBJECTS);
    if (count > CONTACTS_MAX_BODIES) luaL_error(L, "more than %d objects", CONTACTS_MAX_BODIES);
    contacts->bodies.count = 0;
    api_check_memory(L, array_reserve(&contacts->bodies, count));
    for (size_t i = 0; i < count; i++)
        read_body(L, i + 1, &contacts->bodies.items[i]);
    contacts->bodies.count = count;

    Error error;
    if (!contacts_find(contacts, &error)) api_raise(L, &error);
    lua_Integer written = 0;
    for (size_t i = 0; i < contacts->pairs.count; i++) {
        lua_pushinteger(L, contacts->pairs.items[i].first + 1);
        lua_rawseti(L, PAIRS, ++written);
        lua_pushinteger(L, contacts->pairs.items[i].second + 1);
        lua_rawseti(L, PAIRS, ++written);
    }
    lua_pushinteger(L, written / 2);
    return 1;
}

static int free_workspace(lua_State *L) {
    contacts_free(lua_touserdata(L, 1));
    return 0;
}

void api_open_contacts(lua_State *L) {
    api_push_module(L, "world");
    api_push_finalized(L, sizeof(Contacts), free_workspace);
    lua_pushcclosure(L, find_touching, 1);
    lua_setfield(L, -2, "findTouching");
    lua_pop(L, 1);
}

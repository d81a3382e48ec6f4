// world:findPath.
#include "api/world/world_parts.h"
#include "scene/path/path.h"

#include <string.h>

enum { FROM = 2, TO = 5, OPTIONS = 8, POINTS };

static double read_size(lua_State *L, const char *name, double fallback) {
    int type = lua_isnil(L, OPTIONS) ? LUA_TNIL : lua_getfield(L, OPTIONS, name);
    double size = type == LUA_TNIL ? fallback : type == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
    lua_settop(L, OPTIONS);
    if (!(size >= 0)) luaL_error(L, "%s must be a number of 0 or more", name);
    return MIN(size, BSP_MAX_COORDINATE);
}

static Path find_path(lua_State *L, const PathQuery *query) {
    Path path;
    Error error;
    if (!world_find_path(api_check_world(L, 1), query, &path, &error)) api_raise(L, &error);
    return path;
}

// Raw writes run no Lua, so the path lasts meanwhile.
static size_t fill_points(lua_State *L, PathQuery *query) {
    query->most_points = lua_istable(L, POINTS) ? lua_rawlen(L, POINTS) : 0;
    if (query->most_points < 2) luaL_error(L, "into must be a list of 2 or more tables");
    Path path = find_path(L, query);
    for (size_t i = 0; i < path.count; i++) {
        if (lua_rawgeti(L, POINTS, (lua_Integer)i + 1) != LUA_TTABLE)
            luaL_error(L, "into must be a list of 2 or more tables");
        for (int axis = 0; axis < 3; axis++) {
            lua_pushnumber(L, path.points[i].at[axis]);
            lua_rawseti(L, -2, axis + 1);
        }
        lua_pop(L, 1);
    }
    return path.count;
}

// Making a table can run a finalizer, which may search again or release the world. So the path is
// copied at once, to room that was made before the search.
static size_t push_points(lua_State *L, PathQuery *query) {
    for (query->most_points = 256;; query->most_points *= 16) {
        PathPoint *copy = api_push_scratch(L, query->most_points, sizeof *copy);
        Path path = find_path(L, query);
        if (path.count == 0) return 0;
        if (path.count == query->most_points) continue;
        memcpy(copy, path.points, path.count * sizeof *copy);
        lua_createtable(L, (int)path.count, 0);
        for (size_t i = 0; i < path.count; i++) {
            push_number_list(L, copy[i].at, 3);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        return path.count;
    }
}

int world_method_find_path(lua_State *L) {
    static const char *const names[] = {"radius", "height", "step", "drop", "reach", "into", NULL};
    lua_settop(L, OPTIONS);
    world_peek(L, 1);
    PathQuery query = {0};
    check_numbers(L, FROM, 3, query.from);
    check_numbers(L, TO, 3, query.to);
    bool has_options = check_options(L, OPTIONS, names);
    query.walker.radius = read_size(L, "radius", 16);
    query.walker.height = read_size(L, "height", 56);
    query.walker.step = read_size(L, "step", 24);
    query.walker.drop = read_size(L, "drop", INFINITY);
    query.reach = read_size(L, "reach", 0);
    if (query.walker.radius < 1e-6) luaL_error(L, "radius must be 1e-6 or more");
    bool fills = has_options && lua_getfield(L, OPTIONS, "into") != LUA_TNIL;
    size_t count = fills ? fill_points(L, &query) : push_points(L, &query);
    if (count == 0) return push_nil(L);
    lua_pushinteger(L, (lua_Integer)count);
    return 2;
}

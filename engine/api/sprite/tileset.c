#include "api/sprite/tileset.h"

#include "api/core/names.h"

// sprite.c adds the methods, which are in the files that use this one.
const ObjectType tileset_type = {"Tileset", (const luaL_Reg[]){{NULL, NULL}}, NULL};

const TileAnimation *check_animation(lua_State *L, int handle, int index) {
    lua_getiuservalue(L, handle, 1);
    lua_pushvalue(L, index);
    if (lua_rawget(L, -2) == LUA_TUSERDATA) {
        const TileAnimation *animation = lua_touserdata(L, -1);
        lua_pop(L, 2);
        return animation;
    }
    Suggestion suggestion = {.typed = luaL_checkstring(L, index)};
    for (; lua_next(L, -2); lua_pop(L, 1))
        suggestion_consider(&suggestion, lua_tostring(L, -2));
    suggestion_raise(L, &suggestion, "tile or animation");
}

size_t find_tile(lua_State *L, const Tileset *set, int handle, int index) {
    int whole;
    lua_Integer number;
    if (lua_type(L, index) == LUA_TSTRING) {
        number = check_animation(L, handle, lua_absindex(L, index))->tiles[0] + 1;
    } else {
        number = lua_tointegerx(L, index, &whole);
        if (!whole)
            luaL_error(L, "a tile is a whole number or a name, not %s",
                       lua_isnone(L, index) ? "nil" : luaL_tolstring(L, index, NULL));
    }
    if (number < 1 || (uint64_t)number > set->tiles.count)
        luaL_error(L, "tile %I is out of range 1..%d", number, (int)set->tiles.count);
    return number - 1;
}

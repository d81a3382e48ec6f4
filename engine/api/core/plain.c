#include "api/core/plain.h"

#include "api/core/names.h"

void plain_register(lua_State *L, const PlainType *type, const luaL_Reg *methods,
                    const luaL_Reg *events) {
    lua_newtable(L);
    luaL_setfuncs(L, events, 0);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    names_guard_table(L, -1, type->name);
    lua_setfield(L, -2, "__index");
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

void *plain_push(lua_State *L, const PlainType *type) {
    const PlainType **block = lua_newuserdatauv(L, sizeof(void *) + type->size, 0);
    *block = type;
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    return block + 1;
}

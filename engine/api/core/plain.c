#include "api/core/plain.h"

#include "api/core/object.h"

void plain_register(lua_State *L, const PlainType *type, const luaL_Reg *methods,
                    const luaL_Reg *events) {
    object_push_metatable(L, type->name, events);
    luaL_setfuncs(L, methods, 0);
    lua_pop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

void *plain_push(lua_State *L, const PlainType *type) {
    const PlainType **block = lua_newuserdatauv(L, sizeof(void *) + type->size, 0);
    *block = type;
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    return block + 1;
}

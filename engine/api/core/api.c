#include "api/core/api.h"

#include <stdlib.h>
#include <string.h>

void api_raise(lua_State *L, const Error *error) {
    luaL_error(L, "%s", error->message);
    abort(); // luaL_error does not return, but is not declared so
}

void api_raise_out_of_memory(lua_State *L) {
    Error error;
    error_set_out_of_memory(&error);
    api_raise(L, &error);
}

void *api_push_scratch(lua_State *L, size_t count, size_t size) {
    size_t bytes;
    api_check_memory(L, !__builtin_mul_overflow(count, size, &bytes));
    return lua_newuserdatauv(L, bytes, 0);
}

void api_push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void *api_push_finalized(lua_State *L, size_t size, lua_CFunction finalize) {
    void *block = memset(lua_newuserdatauv(L, size, 0), 0, size);
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, finalize);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    return block;
}

void api_push_module(lua_State *L, const char *module) {
    lua_pushglobaltable(L);
    luaL_getsubtable(L, -1, "engine");
    luaL_getsubtable(L, -1, module);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void api_register(lua_State *L, const char *module, const luaL_Reg *functions) {
    api_push_module(L, module);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

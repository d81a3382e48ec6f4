#include "api/api.h"

#include <stdlib.h>

void api_raise(lua_State *L, const Error *error) {
    luaL_error(L, "%s", error->message);
    abort(); // luaL_error does not return, but is not declared so
}

void api_check_memory(lua_State *L, bool succeeded) {
    if (succeeded) return;
    Error error;
    error_set_out_of_memory(&error);
    api_raise(L, &error);
}

void *api_push_scratch(lua_State *L, size_t count, size_t size) {
    size_t bytes;
    api_check_memory(L, !__builtin_mul_overflow(count, size, &bytes));
    return lua_newuserdatauv(L, bytes, 0);
}

void api_register(lua_State *L, const char *module, const luaL_Reg *functions) {
    lua_pushglobaltable(L);
    luaL_getsubtable(L, -1, "engine");
    luaL_getsubtable(L, -1, module);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 3);
}

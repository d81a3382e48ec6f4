#include "api/core/results.h"

int push_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

int push_integer_pair(lua_State *L, lua_Integer first, lua_Integer second) {
    lua_pushinteger(L, first);
    lua_pushinteger(L, second);
    return 2;
}

int push_optional_index(lua_State *L, int64_t index) {
    if (index < 0) return push_nil(L);
    lua_pushinteger(L, index + 1);
    return 1;
}

int push_color(lua_State *L, Color color) {
    static const int shifts[] = {16, 8, 0, 24};
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        lua_pushnumber(L, (color >> shifts[i] & 255) / 255.0);
    return 4;
}

int push_number_list(lua_State *L, const double *numbers, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void store_number(lua_State *L, const char *name, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, name);
}

void store_integer(lua_State *L, const char *name, lua_Integer number) {
    lua_pushinteger(L, number);
    lua_setfield(L, -2, name);
}

void store_boolean(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

void store_string(lua_State *L, const char *name, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, name);
}

void store_optional_index(lua_State *L, const char *name, int64_t index) {
    push_optional_index(L, index);
    lua_setfield(L, -2, name);
}

void store_number_list(lua_State *L, const char *name, const double *numbers, int count) {
    push_number_list(L, numbers, count);
    lua_setfield(L, -2, name);
}

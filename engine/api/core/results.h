// Handing values to scripts. Each push_ function returns how many values it pushed.
//
// A getter of one value gives nil where there is none; a getter of several gives nothing.
#pragma once

#include "api/core/api.h"

static inline int push_numbers(lua_State *L, const double *numbers, int count) {
    for (int i = 0; i < count; i++)
        lua_pushnumber(L, numbers[i]);
    return count;
}

int push_nil(lua_State *L);
int push_integer_pair(lua_State *L, lua_Integer first, lua_Integer second);
// An index from 0 as a number from 1, or nil for one below 0.
int push_optional_index(lua_State *L, int64_t index);
// r, g, b and a.
int push_color(lua_State *L, Color color);
// A new table that lists the numbers.
int push_number_list(lua_State *L, const double *numbers, int count);

// These set a field of the table on top.
void store_number(lua_State *L, const char *name, double number);
void store_integer(lua_State *L, const char *name, lua_Integer number);
void store_boolean(lua_State *L, const char *name, bool value);
void store_string(lua_State *L, const char *name, const char *text);
void store_optional_index(lua_State *L, const char *name, int64_t index);
void store_number_list(lua_State *L, const char *name, const double *numbers, int count);

// Reading arguments and option tables. Each error names the argument or field at fault.
#pragma once

#include "api/core/api.h"

// luaL_checknumber with one call into Lua less, for the functions that are called most.
static inline double check_number(lua_State *L, int index) {
    int is_number;
    double number = lua_tonumberx(L, index, &is_number);
    return is_number ? number : luaL_checknumber(L, index);
}

static inline double optional_number(lua_State *L, int index, double fallback) {
    int is_number;
    double number = lua_tonumberx(L, index, &is_number);
    return is_number ? number : luaL_optnumber(L, index, fallback);
}

double check_finite(lua_State *L, int index);
double optional_finite(lua_State *L, int index, double fallback);
// `count` finite numbers, from `index` on.
void check_numbers(lua_State *L, int index, int count, double *numbers);
bool check_boolean(lua_State *L, int index);
// A whole number from `low` to `high`; the error gives the range.
lua_Integer check_range(lua_State *L, int index, lua_Integer low, lua_Integer high);
// A number from 1 to `count`, returned as an index from 0.
size_t check_index(lua_State *L, int index, size_t count);
// One of the NULL-ended `names`. With a `fallback` of 0 or more it may be left out.
int check_choice(lua_State *L, int index, const char *const names[], int fallback);
// r, g, b and an optional a, from `index` on, or a table of them there.
Color check_color(lua_State *L, int index);
// The same, and the four numbers as they were given.
Color check_channels(lua_State *L, int index, double channels[4]);
// Pops the four results of a script's function, which an error names. False if it gave none.
bool pop_returned_color(lua_State *L, const char *function, Color *color);

// Reads `count` finite numbers from the list at `index`; `what` names the list in an error.
void read_numbers(lua_State *L, int index, const char *what, int count, double *numbers);

// False if the argument is absent. Otherwise it must be a table with only the NULL-ended `names`.
bool check_options(lua_State *L, int index, const char *const names[]);
// The same check of names, for a table that may have list items too.
void check_field_names(lua_State *L, int index, const char *const names[], const char *what);

// For the key and the value that lua_next has left on top: the key's place in `names`, and the
// value of the option `name`.
int option_key(lua_State *L, const char *const names[]);
bool option_boolean(lua_State *L, const char *name);
int option_choice(lua_State *L, const char *name, const char *const names[]);

// Fields of the table at `table`, which give `fallback` or false where absent.
double field_number(lua_State *L, int table, const char *name, double fallback);
bool field_boolean(lua_State *L, int table, const char *name, bool fallback);
int field_choice(lua_State *L, int table, const char *name, const char *const names[],
                 int fallback);
Color field_color(lua_State *L, int table, const char *name, Color fallback);
bool field_numbers(lua_State *L, int table, const char *name, int count, double *numbers);

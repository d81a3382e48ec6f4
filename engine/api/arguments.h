// Reading arguments and option tables. Each error names the argument or field at fault.
#pragma once

#include "api/api.h"

double check_finite(lua_State *L, int index);
double optional_finite(lua_State *L, int index, double fallback);
// A whole number from `low` to `high`; the error gives the range.
lua_Integer check_range(lua_State *L, int index, lua_Integer low, lua_Integer high);
// A number from 1 to `count`, returned as an index from 0.
size_t check_index(lua_State *L, int index, size_t count);
// One of the NULL-ended `names`. With a `fallback` of 0 or more it may be left out.
int check_choice(lua_State *L, int index, const char *const names[], int fallback);
// r, g, b and an optional a, from `index` on, or a table of them there.
Color check_color(lua_State *L, int index);
// Pushes r, g, b, a and returns 4.
int push_color(lua_State *L, Color color);

// Reads `count` finite numbers from the list at `index`; `what` names the list in an error.
void read_numbers(lua_State *L, int index, const char *what, int count, double *numbers);

// False if the argument is absent. Otherwise it must be a table with only the NULL-ended `names`.
bool check_options(lua_State *L, int index, const char *const names[]);

// Fields of the table at `table`, which give `fallback` or false where absent.
double field_number(lua_State *L, int table, const char *name, double fallback);
bool field_boolean(lua_State *L, int table, const char *name, bool fallback);
int field_choice(lua_State *L, int table, const char *name, const char *const names[],
                 int fallback);
Color field_color(lua_State *L, int table, const char *name, Color fallback);
bool field_numbers(lua_State *L, int table, const char *name, int count, double *numbers);

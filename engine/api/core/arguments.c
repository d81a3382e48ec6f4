#include "api/core/arguments.h"

#include "api/core/names.h"

#include <math.h>

double check_finite(lua_State *L, int index) {
    double number = check_number(L, index);
    luaL_argcheck(L, isfinite(number), index, "must be a finite number");
    return number;
}

double optional_finite(lua_State *L, int index, double fallback) {
    return luaL_opt(L, check_finite, index, fallback);
}

void check_numbers(lua_State *L, int index, int count, double *numbers) {
    for (int i = 0; i < count; i++)
        numbers[i] = check_finite(L, index + i);
}

bool check_boolean(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TBOOLEAN);
    return lua_toboolean(L, index);
}

lua_Integer check_range(lua_State *L, int index, lua_Integer low, lua_Integer high) {
    lua_Integer number = luaL_checkinteger(L, index);
    if (number < low || number > high)
        luaL_argerror(L, index, lua_pushfstring(L, "%I is out of range %I..%I", number, low, high));
    return number;
}

size_t check_index(lua_State *L, int index, size_t count) {
    return (size_t)check_range(L, index, 1, (lua_Integer)count) - 1;
}

int check_choice(lua_State *L, int index, const char *const names[], int fallback) {
    if (fallback >= 0 && lua_isnoneornil(L, index)) return fallback;
    const char *typed = luaL_checkstring(L, index);
    int choice = names_index(typed, names);
    if (choice >= 0) return choice;
    Error error;
    names_explain(typed, names, "choice", &error);
    return luaL_argerror(L, index, error.message);
}

// Pops the value on top, which must be a finite number.
static bool pop_finite(lua_State *L, double *number) {
    int is_number;
    *number = lua_tonumberx(L, -1, &is_number);
    lua_pop(L, 1);
    return is_number && isfinite(*number);
}

void read_numbers(lua_State *L, int index, const char *what, int count, double *numbers) {
    if (!lua_istable(L, index))
        luaL_error(L, "%s must be a list of %d numbers, not %s", what, count,
                   luaL_typename(L, index));
    for (int i = 0; i < count; i++) {
        lua_geti(L, index, i + 1);
        if (!pop_finite(L, &numbers[i]))
            luaL_error(L, "%s must be a list of %d finite numbers: item %d is not one", what, count,
                       i + 1);
    }
}

// Channels are clamped, as in LÖVE. Whole numbers far past 1 are the mark of 0..255 colours.
static Color pack_channels(lua_State *L, const double channels[4]) {
    static const char hinted;
    bool mistaken = channels[0] > 8 || channels[1] > 8 || channels[2] > 8;
    for (int i = 0; i < 3 && mistaken; i++)
        mistaken = channels[i] == floor(channels[i]);
    if (mistaken) {
        bool first = lua_rawgetp(L, LUA_REGISTRYINDEX, &hinted) == LUA_TNIL;
        lua_pushboolean(L, true);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &hinted);
        luaL_where(L, 1);
        if (first) {
            lua_warning(L, lua_tostring(L, -1), true);
            lua_warning(L, "colours run from 0 to 1, not 0 to 255: divide by 255", false);
        }
        lua_pop(L, 2);
    }
    return color_pack(channels[0], channels[1], channels[2], channels[3]);
}

static void read_channels(lua_State *L, int index, const char *what, double channels[4]) {
    read_numbers(L, index, what, 3, channels);
    if (lua_geti(L, index, 4) == LUA_TNIL) {
        lua_pop(L, 1);
        channels[3] = 1;
    } else if (!pop_finite(L, &channels[3])) {
        luaL_error(L, "the alpha of %s must be a finite number", what);
    }
}

Color check_channels(lua_State *L, int index, double channels[4]) {
    if (lua_istable(L, index)) {
        read_channels(L, index, "a colour", channels);
    } else {
        for (int i = 0; i < 3; i++)
            channels[i] = check_number(L, index + i);
        channels[3] = optional_number(L, index + 3, 1);
    }
    return pack_channels(L, channels);
}

Color check_color(lua_State *L, int index) {
    double channels[4];
    return check_channels(L, index, channels);
}

bool pop_returned_color(lua_State *L, const char *function, Color *color) {
    int first = lua_gettop(L) - 3;
    bool given = !lua_isnil(L, first);
    bool numbers = lua_isnumber(L, first) && lua_isnumber(L, first + 1) &&
                   lua_isnumber(L, first + 2) &&
                   (lua_isnil(L, first + 3) || lua_isnumber(L, first + 3));
    if (given && !numbers && !lua_istable(L, first))
        luaL_error(L, "%s must return r, g, b and an optional a, or a table of them", function);
    if (given) *color = check_color(L, first);
    lua_pop(L, 4);
    return given;
}

bool check_options(lua_State *L, int index, const char *const names[]) {
    if (lua_isnoneornil(L, index)) return false;
    index = lua_absindex(L, index);
    luaL_checktype(L, index, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        option_key(L, names);
    return true;
}

void check_field_names(lua_State *L, int index, const char *const names[], const char *what) {
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) names_find(L, lua_tostring(L, -2), names, what);
}

int option_key(lua_State *L, const char *const names[]) {
    if (lua_type(L, -2) != LUA_TSTRING) luaL_error(L, "options need names, such as '%s'", names[0]);
    return names_find(L, lua_tostring(L, -2), names, "option");
}

bool option_boolean(lua_State *L, const char *name) {
    if (!lua_isboolean(L, -1)) luaL_error(L, "%s must be true or false", name);
    return lua_toboolean(L, -1);
}

int option_choice(lua_State *L, const char *name, const char *const names[]) {
    const char *typed = lua_tostring(L, -1);
    if (!typed) return luaL_error(L, "%s must be a string, such as '%s'", name, names[0]);
    return names_find(L, typed, names, name);
}

// Pushes the field, unless it is absent.
static bool push_field(lua_State *L, int table, const char *name) {
    if (lua_getfield(L, table, name) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

double field_number(lua_State *L, int table, const char *name, double fallback) {
    double number = fallback;
    if (push_field(L, table, name) && !pop_finite(L, &number))
        luaL_error(L, "%s must be a finite number", name);
    return number;
}

bool field_boolean(lua_State *L, int table, const char *name, bool fallback) {
    if (!push_field(L, table, name)) return fallback;
    bool value = option_boolean(L, name);
    lua_pop(L, 1);
    return value;
}

int field_choice(lua_State *L, int table, const char *name, const char *const names[],
                 int fallback) {
    if (!push_field(L, table, name)) return fallback;
    int choice = option_choice(L, name, names);
    lua_pop(L, 1);
    return choice;
}

Color field_color(lua_State *L, int table, const char *name, Color fallback) {
    if (!push_field(L, table, name)) return fallback;
    double channels[4];
    read_channels(L, lua_gettop(L), name, channels);
    lua_pop(L, 1);
    return pack_channels(L, channels);
}

bool field_numbers(lua_State *L, int table, const char *name, int count, double *numbers) {
    if (!push_field(L, table, name)) return false;
    read_numbers(L, lua_gettop(L), name, count, numbers);
    lua_pop(L, 1);
    return true;
}

// Reads the table that describes a grid.
#include "api/core/arguments.h"
#include "api/core/key_order.h"
#include "api/graphics/image.h"
#include "api/world/grid.h"
#include "formats/map/wall_map.h"

#include <math.h>

// Pops a string, which the table at `texts` then keeps alive.
static Token pop_text(lua_State *L, int texts, const char *what) {
    if (lua_type(L, -1) != LUA_TSTRING)
        luaL_error(L, "%s must be a string, not %s", what, luaL_typename(L, -1));
    Token text;
    text.text = lua_tolstring(L, -1, &text.length);
    lua_rawseti(L, texts, (lua_Integer)lua_rawlen(L, texts) + 1);
    return text;
}

// The image, if there is one, stays on the stack, and the look only borrows it.
static GridLook read_look(lua_State *L, int table, const char *field) {
    GridLook look = {.color = COLOR_WHITE, .given = true};
    int type = lua_getfield(L, table, field);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN) return (GridLook){0};
    if (type == LUA_TTABLE)
        look.color = field_color(L, table, field, COLOR_WHITE);
    else if (type != LUA_TSTRING && !object_test(L, -1, &image_type))
        luaL_error(L, "%s must be an image, a path or a colour, not %s", field,
                   luaL_typename(L, -1));
    else if (type != LUA_TSTRING ||
             !color_from_hex((Token){lua_tostring(L, -1), lua_rawlen(L, -1)}, &look.color))
        look.image = check_image_or_path(L, lua_gettop(L));
    return look;
}

static void keep_look(lua_State *L, int table, const char *field, GridLook *look) {
    *look = read_look(L, table, field);
    shared_retain(look->image);
    lua_pop(L, 1);
}

static LegendRole read_role(lua_State *L, int table, const char *symbol) {
    int found = -1, count = 0;
    for (int role = 0; legend_role_names[role]; role++) {
        if (lua_getfield(L, table, legend_role_names[role]) != LUA_TNIL) {
            found = role;
            count++;
        }
        lua_pop(L, 1);
    }
    if (count != 1)
        luaL_error(L, "legend '%s' needs one of wall, door, empty, start and object", symbol);
    return (LegendRole)found;
}

// Its key and its value are on top of the stack.
static void read_entry(lua_State *L, int texts, GridPlan *plan) {
    static const char *const fields[] = {"wall", "door", "empty", "start", "object", "yaw", NULL};
    int value = lua_gettop(L);
    lua_pushvalue(L, value - 1);
    Token key = pop_text(L, texts, "a key of the legend"), rest = key;
    LegendEntry entry = {0};
    if (rest.length) entry.symbol = symbol_take(&rest);
    if (rest.length || !entry.symbol.text[0])
        luaL_error(L, "legend '%s': a key is one character", key.text);
    if (!lua_istable(L, value))
        luaL_error(L, "legend '%s' must be a table such as {wall = \"brick.png\"}", key.text);
    check_options(L, value, fields);
    entry.role = read_role(L, value, key.text);
    entry.yaw = field_number(L, value, "yaw", 0);
    if (entry.role == ROLE_OBJECT) {
        lua_getfield(L, value, "object");
        entry.type = pop_text(L, texts, "an object's type");
    } else if (entry.role == ROLE_WALL || entry.role == ROLE_DOOR) {
        entry.look = read_look(L, value, legend_role_names[entry.role]);
    }
    Error error;
    if (!grid_plan_define(plan, &entry, &error)) api_raise(L, &error);
    lua_settop(L, value);
}

static void read_legend(lua_State *L, int table, int texts, GridPlan *plan) {
    if (lua_getfield(L, table, "legend") != LUA_TNIL) {
        if (!lua_istable(L, -1)) luaL_error(L, "legend must be a table");
        for (lua_pushnil(L); key_order_next(L, -2); lua_pop(L, 1))
            read_entry(L, texts, plan);
    }
    lua_pop(L, 1);
}

static void read_rows(lua_State *L, int table, int texts, GridPlan *plan) {
    if (lua_getfield(L, table, "rows") != LUA_TTABLE || !lua_rawlen(L, -1))
        luaL_error(L, "rows must be a list of one or more strings");
    size_t count = lua_rawlen(L, -1);
    for (size_t line = 1; line <= MIN(count, GRID_MAX_SIDE + 1); line++) {
        lua_rawgeti(L, -1, (lua_Integer)line);
        GridRow row = {.text = pop_text(L, texts, "a row"), .line = line};
        api_check_memory(L, array_push(&plan->rows, row));
    }
    lua_pop(L, 1);
}

static void read_settings(lua_State *L, int table, GridPlan *plan) {
    for (const GridSetting *setting = grid_settings; setting->name; setting++) {
        double number = field_number(L, table, setting->name, NAN);
        if (isnan(number)) continue;
        Error error;
        if (!grid_plan_set(plan, setting, number, &error)) api_raise(L, &error);
    }
}

void api_read_grid_table(lua_State *L, int table, GridPlan *plan) {
    static const char *const fields[] = {"rows",    "legend", "name",    "size", "height",
                                         "light",   "shade",  "ceiling", "sky",  "floor",
                                         "objects", "start",  NULL};
    luaL_checktype(L, table, LUA_TTABLE);
    check_options(L, table, fields);
    lua_newtable(L);
    int texts = lua_gettop(L);
    read_settings(L, table, plan);
    keep_look(L, table, "floor", &plan->floor);
    keep_look(L, table, "ceiling", &plan->ceiling);
    keep_look(L, table, "sky", &plan->sky);
    read_legend(L, table, texts, plan);
    read_rows(L, table, texts, plan);
    if (lua_getfield(L, table, "name") != LUA_TNIL) plan->name = pop_text(L, texts, "name");
    lua_settop(L, texts);
}

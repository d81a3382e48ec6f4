// world:draw, and what goes with it. The colour function's lists live in a userdata that the handle
// keeps from frame to frame. It is taken out while in use, so that a function which draws the world
// gets its own.
#include "scene/world/world_draw.h"

#include "api/formula/lighting.h"
#include "api/graphics/image.h"
#include "api/world/world_parts.h"
#include "scene/level/level.h"

#include <string.h>

enum { SELF = 1, OPTIONS, FUNCTION, VALUES, SCRATCH };
enum { USUAL_RADII_HIGH = 8, MOST_BRIGHTNESS = 4 };

static Color *take_scratch(lua_State *L, size_t walls) {
    size_t size = walls * (sizeof(Color) + sizeof(bool));
    world_push_values(L, SELF);
    if (lua_rawgeti(L, VALUES, WORLD_DRAW_SCRATCH) == LUA_TNIL || lua_rawlen(L, SCRATCH) < size) {
        lua_pop(L, 1);
        api_push_scratch(L, size, 1);
    }
    lua_pushnil(L);
    lua_rawseti(L, VALUES, WORLD_DRAW_SCRATCH);
    return lua_touserdata(L, SCRATCH);
}

static World *check_unchanged(lua_State *L, size_t walls) {
    World *world = api_check_world(L, SELF);
    if (world->walls.count != walls)
        luaL_error(L, "walls were added while they were being coloured");
    return world;
}

static Color ask_color(lua_State *L, const Wall *wall, size_t index) {
    Color own = wall->middle.color, color = own;
    lua_pushvalue(L, FUNCTION);
    lua_pushinteger(L, (lua_Integer)index + 1);
    push_color(L, own);
    lua_pop(L, 1);
    push_segment(L, &wall->segment);
    lua_call(L, 8, 4);
    pop_returned_color(L, "the color function", &color);
    return (own & COLOR_BLACK) | (color & ~COLOR_BLACK); // a wall keeps its alpha
}

static const Color *ask_colors(lua_State *L) {
    World *world = world_peek(L, SELF);
    if (world->grid || world->level)
        luaL_error(L, "a %s cannot be drawn with a color function",
                   world->grid ? "grid" : "3D level");
    size_t count = world->walls.count;
    Color *colors = take_scratch(L, count);
    bool *seen = memset(colors + count, 0, count * sizeof *seen);
    world = check_unchanged(L, count);
    api_check_memory(L, world_find_visible_walls(api_of(L)->renderer, world, seen));
    for (size_t i = 0; i < count; i++) {
        colors[i] = world->walls.items[i].middle.color;
        if (!seen[i]) continue;
        colors[i] = ask_color(L, &world->walls.items[i], i);
        world = check_unchanged(L, count);
    }
    return colors;
}

int world_method_draw(lua_State *L) {
    static const char *const options[] = {"order", "overdraw", "color", NULL};
    WorldStyle style = {.order = BSP_FRONT_TO_BACK};
    lua_settop(L, OPTIONS);
    if (check_options(L, OPTIONS, options)) {
        style.order = field_choice(L, OPTIONS, "order", ORDER_NAMES, BSP_FRONT_TO_BACK);
        style.overdraw = field_boolean(L, OPTIONS, "overdraw", false);
        lua_getfield(L, OPTIONS, "color");
    }
    if (lua_toboolean(L, FUNCTION)) {
        luaL_argcheck(L, lua_isfunction(L, FUNCTION), OPTIONS, "color must be a function");
        style.wall_colors = ask_colors(L);
    }
    size_t walls = world_peek(L, SELF)->walls.count;
    api_prepare_lighting(L);
    World *world = api_check_world(L, SELF);
    if (style.wall_colors) check_unchanged(L, walls);
    for (size_t i = 0; i < world->textures.count; i++)
        check_not_target(L, world->textures.items[i]);
    api_check_memory(L, world_draw(api_of(L)->renderer, world, &style));
    if (style.wall_colors) lua_rawseti(L, VALUES, WORLD_DRAW_SCRATCH);
    return 0;
}

int world_method_may_show(lua_State *L) {
    double circle[3];
    check_numbers(L, 2, 3, circle);
    luaL_argcheck(L, circle[2] >= 0, 4, "must not be negative");
    double height = optional_finite(L, 5, USUAL_RADII_HIGH * circle[2]);
    bool shows;
    api_check_memory(
        L, world_may_show(api_of(L)->renderer, world_peek(L, SELF), circle, height, &shows));
    lua_pushboolean(L, shows);
    return 1;
}

// A drawing keeps its own copy of the styles and the time, so neither has to wait for one.
int world_method_set_light_style(lua_State *L) {
    lua_Integer style = luaL_checkinteger(L, 2);
    luaL_argcheck(L, style >= 0 && style < NO_STYLE, 2, "a style is from 0 to 254");
    double brightness = check_finite(L, 3);
    luaL_argcheck(L, brightness >= 0 && brightness <= MOST_BRIGHTNESS, 3, "must be from 0 to 4");
    Level *level = world_peek(L, SELF)->level;
    luaL_argcheck(L, level, SELF, "only a 3D level has this");
    level->style_brightness[style] = (float)brightness;
    return 0;
}

int world_method_set_time(lua_State *L) {
    double seconds = check_finite(L, 2);
    Level *level = world_peek(L, SELF)->level;
    if (level) level->time = seconds;
    api_push_world_data(L, SELF);
    if (lua_getfield(L, -1, "onTime") != LUA_TFUNCTION) return 0;
    lua_pushnumber(L, seconds);
    lua_call(L, 1, 0);
    return 0;
}

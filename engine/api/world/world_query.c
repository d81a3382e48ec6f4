// Moving through a world and asking about it. Results are plain values, so none of it allocates.
#include "scene/collision/world_query.h"

#include "api/world/world_parts.h"
#include "scene/collision/world_move.h"

int world_method_get_start(lua_State *L) {
    const World *world = api_check_world(L, 1);
    double x, y, yaw;
    Heights heights = {.floor = world->start.z};
    world_find_start(world, &x, &y, &yaw);
    if (!world->level) world_heights_at(world, x, y, 0, &heights);
    push_numbers(L, (double[]){x, y, heights.floor, yaw}, 4);
    lua_pushboolean(L, world->start.given);
    return 5;
}

int world_method_get_bounds(lua_State *L) {
    double box[4];
    world_find_bounds(api_check_world(L, 1), box);
    return push_numbers(L, box, 4);
}

static double check_size(lua_State *L, int index, double size) {
    luaL_argcheck(L, size >= 0 && size <= BSP_MAX_COORDINATE, index, "must be from 0 to 1e9");
    return size;
}

// Raw writes run no Lua, so the world stays as it is meanwhile.
static void store_crossings(lua_State *L, int table, const Crossings *crossings) {
    lua_Integer count = (lua_Integer)crossings->count;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_pushinteger(L, crossings->items[i - 1].wall + 1);
        lua_rawseti(L, table, i);
    }
    for (lua_Integer i = count + 1; lua_rawgeti(L, table, i) != LUA_TNIL; i++) {
        lua_pop(L, 1);
        lua_pushnil(L);
        lua_rawseti(L, table, i);
    }
    lua_pop(L, 1);
}

int world_method_move(lua_State *L) {
    enum { RADIUS = 6, Z, HEIGHT, STEP, CROSSED };
    World *world = api_check_world(L, 1);
    Mover body = {.x = check_finite(L, 2), .keeps_to_floor = lua_isnoneornil(L, Z)};
    body.y = check_finite(L, 3);
    double dx = check_finite(L, 4), dy = check_finite(L, 5);
    body.radius = check_size(L, RADIUS, luaL_checknumber(L, RADIUS));
    body.z = optional_finite(L, Z, 0);
    body.height = check_size(L, HEIGHT, luaL_optnumber(L, HEIGHT, 0));
    // In a level, a step of any height would take it over the walls.
    double any_step = world->level ? 1.5 * body.radius : INFINITY;
    body.step = luaL_optnumber(L, STEP, body.keeps_to_floor ? any_step : 0);
    luaL_argcheck(L, body.step >= 0, STEP, "must be 0 or more");
    bool lists = !lua_isnoneornil(L, CROSSED);
    if (lists) luaL_checktype(L, CROSSED, LUA_TTABLE);

    world->crossings.count = 0;
    api_check_memory(L, world_move(world, &body, dx, dy, lists ? &world->crossings : NULL));
    if (lists) store_crossings(L, CROSSED, &world->crossings);
    push_numbers(L, (double[]){body.x, body.y}, 2);
    push_optional_index(L, body.wall);
    lua_pushnumber(L, body.z);
    return body.wall == NO_WALL ? 4 : 4 + push_numbers(L, body.normal, 2);
}

static const char *const HIT_NAMES[] = {"wall", "floor", "ceiling", "sky"};

int world_method_trace(lua_State *L) {
    enum { STEP = 5, RADIUS = 8, HEIGHT };
    const World *world = api_check_world(L, 1);
    BodyShape body;
    double step[3], direction[3];
    check_numbers(L, 2, 3, body.feet);
    check_numbers(L, STEP, 3, step);
    body.radius = check_size(L, RADIUS, luaL_optnumber(L, RADIUS, 0));
    body.height = check_size(L, HEIGHT, luaL_optnumber(L, HEIGHT, 0));
    double length = hypot(hypot(step[0], step[1]), step[2]);
    luaL_argcheck(L, length <= 10 * BSP_MAX_COORDINATE, STEP, "the way is longer than 1e10");
    WorldHit hit;
    if (!check_direction(L, STEP, 3, direction) ||
        !world_trace(world, &body, direction, length, &hit)) {
        lua_pushnumber(L, 1);
        return 1;
    }
    lua_pushnumber(L, hit.distance / length);
    push_numbers(L, hit.normal, 3);
    lua_pushstring(L, HIT_NAMES[hit.kind]);
    lua_pushinteger(L, hit.index + 1);
    return 6;
}

int world_method_hitscan(lua_State *L) {
    const World *world = api_check_world(L, 1);
    double origin[3], direction[3];
    check_numbers(L, 2, 3, origin);
    luaL_argcheck(L, check_direction(L, 5, 3, direction), 5, "the direction has no length");
    WorldHit hit;
    if (!world_hitscan(world, origin, direction, check_reach(L, 8), &hit)) return 0;
    lua_pushnumber(L, hit.distance);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, origin[i] + hit.distance * direction[i]);
    lua_pushstring(L, HIT_NAMES[hit.kind]);
    lua_pushinteger(L, hit.index + 1);
    return 6 + push_numbers(L, hit.normal, 3);
}

int world_method_can_see(lua_State *L) {
    const World *world = api_check_world(L, 1);
    double from[3], to[3];
    check_numbers(L, 2, 3, from);
    check_numbers(L, 5, 3, to);
    lua_pushboolean(L, world_can_see(world, from, to));
    return 1;
}

int world_method_get_sector_at(lua_State *L) {
    const World *world = api_check_world(L, 1);
    double x = check_finite(L, 2), y = check_finite(L, 3);
    push_optional_index(L, world_sector_at(world, x, y));
    return 1;
}

int world_method_get_heights_at(lua_State *L) {
    const World *world = api_check_world(L, 1);
    double feet[] = {check_finite(L, 2), check_finite(L, 3), optional_finite(L, 5, -INFINITY)};
    Ground ground;
    if (!world_find_ground(world, feet, check_size(L, 4, luaL_optnumber(L, 4, 0)), &ground))
        return 0;
    push_numbers(L, (double[]){ground.heights.floor, ground.heights.ceiling}, 2);
    lua_pushinteger(L, ground.sector + 1);
    return world->level ? 3 + push_numbers(L, ground.normal, 3) : 3;
}

// World handles. Their methods are in the files beside this one, and world_module.c adds them.
#include "api/world/world_parts.h"

static const luaL_Reg NONE[] = {{NULL, NULL}};
const ObjectType world_type = {"World", NONE, NULL};
const ObjectType grid_world_type = {"GridWorld", NONE, &world_type};

World *api_push_world(lua_State *L, const ObjectType *type) {
    Error error;
    void **handle = object_push_empty(L, type);
    lua_createtable(L, WORLD_DRAW_SCRATCH, 0);
    for (int value = WORLD_DATA; value <= WORLD_TEXTURE_SLOTS; value++) {
        lua_newtable(L);
        lua_rawseti(L, -2, value);
    }
    lua_setiuservalue(L, -2, 1);
    *handle = world_create(&error);
    if (!*handle) api_raise(L, &error);
    return *handle;
}

World *world_peek(lua_State *L, int self) {
    return object_check(L, self, &world_type);
}

World *api_edit_world(lua_State *L, int index) {
    World *world = world_peek(L, index);
    api_check_memory(L, renderer_settle(api_of(L)->renderer, world));
    return world;
}

// A stale tree means a change since the last draw, so no command still reads the world.
World *api_check_world(lua_State *L, int index) {
    World *world = world_peek(L, index);
    Error error;
    if (!world_update_tree(world, &error)) api_raise(L, &error);
    return world;
}

World *world_peek_sectors(lua_State *L, int self) {
    World *world = world_peek(L, self);
    if (world->level) luaL_error(L, "a 3D level has no sectors or walls");
    return world;
}

void world_push_values(lua_State *L, int self) {
    world_peek(L, self);
    lua_getiuservalue(L, self, 1);
}

void api_read_start(lua_State *L, int table, World *world) {
    if (lua_getfield(L, table, "start") != LUA_TNIL) {
        double start[3] = {0};
        read_numbers(L, -1, "start", lua_rawlen(L, -1) > 2 ? 3 : 2, start);
        world->start = (__typeof__(world->start)){start[0], start[1], start[2], .given = true};
    }
    lua_pop(L, 1);
}

void api_push_world_data(lua_State *L, int index) {
    world_push_values(L, index);
    lua_rawgeti(L, -1, WORLD_DATA);
    lua_remove(L, -2);
}

void api_name_texture(lua_State *L, int index, const char *name, int32_t slot) {
    world_push_values(L, index);
    lua_rawgeti(L, -1, WORLD_TEXTURE_SLOTS);
    lua_pushinteger(L, slot);
    lua_setfield(L, -2, name);
    lua_pop(L, 2);
}

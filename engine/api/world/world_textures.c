// A world's texture slots. The handle keeps a table from names, and from the addresses of images
// that were given without a name, to slots.
#include "api/core/names.h"
#include "api/graphics/image.h"
#include "api/world/world_parts.h"
#include "scene/world/grid.h"

#include <string.h>

static void push_slots(lua_State *L, int self) {
    world_push_values(L, self);
    lua_rawgeti(L, -1, WORLD_TEXTURE_SLOTS);
    lua_remove(L, -2);
}

int32_t find_texture(lua_State *L, int self, int key) {
    push_slots(L, self);
    lua_pushvalue(L, key);
    int32_t slot = lua_rawget(L, -2) == LUA_TNIL ? NO_TEXTURE : (int32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return slot;
}

// The value at `image` is an Image or a path.
static int32_t add_texture(lua_State *L, int self, int key, int image) {
    lua_pushvalue(L, image);
    Image *pixels = check_image_or_path(L, -1);
    Error error;
    int32_t slot = world_add_texture(api_edit_world(L, self), pixels, &error);
    if (slot < 0) api_raise(L, &error);
    push_slots(L, self);
    lua_pushvalue(L, key);
    lua_pushinteger(L, slot);
    lua_rawset(L, -3);
    lua_pop(L, 2);
    return slot;
}

static int32_t read_slot(lua_State *L, int self, int index) {
    lua_Integer slot = lua_tointeger(L, index), count = (int)world_peek(L, self)->textures.count;
    if (slot < 1 || slot > count)
        luaL_error(L, "texture slot %s is out of range 1..%I", luaL_tolstring(L, index, NULL),
                   count);
    return (int32_t)slot - 1;
}

_Noreturn static void raise_unknown_name(lua_State *L, int self, const char *name) {
    Suggestion suggestion = {.typed = name};
    push_slots(L, self);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) suggestion_consider(&suggestion, lua_tostring(L, -2));
    suggestion_raise(L, &suggestion, "texture");
}

int32_t read_texture(lua_State *L, int self, int index) {
    if (lua_type(L, index) == LUA_TNUMBER) return read_slot(L, self, index);
    if (lua_type(L, index) == LUA_TSTRING) {
        int32_t slot = find_texture(L, self, index);
        if (slot != NO_TEXTURE) return slot;
        const char *name = lua_tostring(L, index);
        if (!strchr(name, '.')) raise_unknown_name(L, self, name);
        return add_texture(L, self, index, index);
    }
    Image *image = object_test(L, index, &image_type);
    if (!image)
        luaL_error(L, "a texture must be an image, a name, a path or a slot, not %s",
                   luaL_typename(L, index));
    lua_pushlightuserdata(L, image);
    int32_t slot = find_texture(L, self, lua_gettop(L));
    if (slot == NO_TEXTURE || world_peek(L, self)->textures.items[slot] != image)
        slot = add_texture(L, self, lua_gettop(L), index);
    lua_pop(L, 1);
    return slot;
}

int32_t store_texture(lua_State *L, int self, int key, int image) {
    int32_t slot =
        lua_type(L, key) == LUA_TSTRING ? find_texture(L, self, key) : read_slot(L, self, key);
    if (slot == NO_TEXTURE) return add_texture(L, self, key, image);
    Image *pixels = check_image_or_path(L, image);
    World *world = api_edit_world(L, self);
    if (world->grid) grid_fit_texture(world, slot, pixels);
    Image **place = &world->textures.items[slot];
    Image *old = *place;
    *place = shared_retain(pixels);
    shared_release(old);
    return slot;
}

static bool check_key_is_name(lua_State *L) {
    int type = lua_type(L, 2);
    luaL_argexpected(L, type == LUA_TSTRING || type == LUA_TNUMBER, 2, "name or slot");
    return type == LUA_TSTRING;
}

int world_method_set_texture(lua_State *L) {
    bool by_name = check_key_is_name(L);
    check_image_or_path(L, 3);
    int32_t slot = store_texture(L, 1, 2, 3);
    World *world = api_edit_world(L, 1);
    if (by_name && world->grid) grid_give_texture(world, lua_tostring(L, 2), slot);
    lua_pushinteger(L, slot + 1);
    return 1;
}

int world_method_get_texture(lua_State *L) {
    int32_t slot = check_key_is_name(L) ? find_texture(L, 1, 2) : read_slot(L, 1, 2);
    if (slot == NO_TEXTURE) return 0;
    push_image(L, world_peek(L, 1)->textures.items[slot]);
    lua_pushinteger(L, slot + 1);
    return 2;
}

int world_method_get_texture_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)world_peek(L, 1)->textures.count);
    return 1;
}

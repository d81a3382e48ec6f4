// What the files that bind tilesets share. A set's names and animations are in a table, which is
// its handle's user value.
#pragma once

#include "api/core/object.h"
#include "scene/sprite/animation.h"
#include "scene/sprite/tileset.h"

extern const ObjectType tileset_type;

static inline Tileset *check_tileset(lua_State *L) {
    return object_check(L, 1, &tileset_type);
}

// The animation whose name is at `index`, of the set whose handle is at `handle`.
const TileAnimation *check_animation(lua_State *L, int handle, int index);

// The number or name at `index` as an index into `set`, whose handle is at `handle`. It runs no Lua
// code and allocates nothing, unless it raises.
size_t find_tile(lua_State *L, const Tileset *set, int handle, int index);

// The same, with a short path for a number.
static inline size_t check_tile(lua_State *L, const Tileset *set, int handle, int index) {
    uint64_t tile = lua_isinteger(L, index) ? (uint64_t)lua_tointeger(L, index) - 1 : UINT64_MAX;
    return tile < set->tiles.count ? (size_t)tile : find_tile(L, set, handle, index);
}

// Methods from animation.c.
int tileset_set_name(lua_State *L);
int tileset_set_animation(lua_State *L);
int tileset_get_frame(lua_State *L);
// Methods from draw.c, tileset_layout.c and billboard.c.
int tileset_draw_tile(lua_State *L);
int tileset_draw_tiles(lua_State *L);
int tileset_draw_layout(lua_State *L);
int tileset_draw_billboard(lua_State *L);

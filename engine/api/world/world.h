// World handles, and how the kinds of map plug into engine.world.load.
#pragma once

#include "api/core/object.h"
#include "scene/world/world.h"

// A kind of world with methods of its own is a type with this one as its parent.
extern const ObjectType world_type, grid_world_type;

// Pushes a handle of that type to a new, empty world, which the caller fills in.
World *api_push_world(lua_State *L, const ObjectType *type);
// The world, with its tree up to date.
World *api_check_world(lua_State *L, int index);
// The world, once no command has to read it, so that it may be changed.
World *api_edit_world(lua_State *L, int index);

// Reads the `start` of the description at `table`, if it has one: x, y and an optional yaw. It may
// run Lua, so the world must be one that no script has yet.
void api_read_start(lua_State *L, int table, World *world);
// Pushes the table that world:getData() gives, where a loader leaves things, lines and the like.
void api_push_world_data(lua_State *L, int index);
// Lets scripts say `name` for a texture slot (from 0) of the world at `index`.
void api_name_texture(lua_State *L, int index, const char *name, int32_t slot);

// engine.world.load asks each of these in turn, with its own arguments still on the stack, and
// reads what none of them takes as a wall map. api_load_NAME_world returns false, leaving the stack
// as it was, if the file is not of its kind. Otherwise it pushes a world or raises an error.
// clang-format off
#define WORLD_LOADERS(X) \
    X(quake) \
    X(model) \
    X(wad) \
    X(grid) \
    /* end of the list */
// clang-format on

#define DECLARE_LOADER(name) bool api_load_##name##_world(lua_State *L, const char *path);
WORLD_LOADERS(DECLARE_LOADER)
#undef DECLARE_LOADER

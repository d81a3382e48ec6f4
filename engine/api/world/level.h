// What the bindings of 3D levels share.
#pragma once

#include "api/world/world.h"
#include "scene/level/level.h"

// Pushes a world with an empty level, which the caller fills in.
World *api_push_level(lua_State *L);
// Gives the world on top its data and the names of its textures, from its level.
void api_finish_level(lua_State *L);

int api_new_level(lua_State *L);

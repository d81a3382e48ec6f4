// One Lua handle for each shared object, so that a getter hands back the very value that was set,
// and allocates nothing when it is called every frame.
#pragma once

#include "api/core/object.h"

// Pushes the handle that scripts already have, or else a new one with a reference of its own.
void push_shared(lua_State *L, const ObjectType *type, void *object);
// The same for a new object, whose reference the handle takes over. Raises `error` if it is NULL.
void push_new(lua_State *L, const ObjectType *type, void *object, const Error *error);

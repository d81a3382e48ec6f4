// The `deform` option of a draw: a formula for each vertex.
#pragma once

#include "api/core/api.h"
#include "render/formula/deform.h"

// Traces the function at `index`, and pushes a handle that owns the result. It runs Lua and may
// raise, so call it before taking pointers. Pass the handle to lua_toclose to free the deform as
// soon as no command holds it.
Deform *api_push_deform(lua_State *L, int index);

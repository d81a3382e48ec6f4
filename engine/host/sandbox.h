// A Lua state with counted memory, the standard library that a script may have, and the API.
#pragma once

#include "api/core/api.h"

// An empty state, or NULL when out of memory. heap_close ends it.
lua_State *sandbox_create(Api *api);
// Fills the global table. It may raise.
void sandbox_open(lua_State *L, bool trusted);
// Pushes a table of the last lines that were printed, by their numbers up to its field `count`.
void sandbox_push_printed(lua_State *L);

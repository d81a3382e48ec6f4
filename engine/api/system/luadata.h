// Data that is written as Lua, for loaders.
#pragma once

#include "api/core/api.h"

// Pushes the value, or raises. The text has a NUL after it.
void api_push_lua_data(lua_State *L, const char *text, size_t size, const char *name);

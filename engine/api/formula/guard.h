// Refuses what Lua would answer wrongly about a formula's stand-ins, without asking them.
#pragma once

#include "api/core/api.h"

// As lua_pcall, with no results. It is an error for the function, or any that it calls, to use a
// traced number with `==` or `~=`, as a table's key, or in a library function such as tonumber.
int guarded_call(lua_State *L, int argument_count);

// JSON for other modules' functions.
#pragma once

#include "api/core/api.h"

// Pushes the text's value, or raises an error that starts with `name`.
void api_push_json(lua_State *L, const char *text, size_t size, const char *name);

// Formulas for how a baked light fades.
#pragma once

#include "api/core/api.h"
#include "render/formula/deform.h"

// Traces the function at `index`, and leaves a handle to the result on the stack. What it computes
// is mixed into `digest`.
Deform *api_push_falloff(lua_State *L, int index, uint64_t *digest);

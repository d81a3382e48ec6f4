// Reads what world:bake is given.
#pragma once

#include "api/core/api.h"
#include "scene/baking/bake_plan.h"

// From the table at `index`, for the level at `self`. The plan belongs to a handle that is left on
// the stack.
BakePlan *api_push_bake_plan(lua_State *L, int self, int index);

// What the loader and the frame loop need of baking.
#pragma once

#include "api/core/api.h"

// Bakes the level on top of the stack from its entities, through lib.baking. A model's level is
// left as it is unless they have some light.
void api_bake_by_keys(lua_State *L, bool is_model);
// Goes on with an unfinished bake for about so long, while no command is queued. False if memory
// ran out, which ends the bake.
bool api_refine_light(double seconds);

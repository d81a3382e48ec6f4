// What graphics.draw needs of sprite batches.
#pragma once

#include "api/core/object.h"
#include "render/2d/paint.h"

extern const ObjectType batch_type;

// Draws the batch that is argument 1.
void batch_draw(lua_State *L, const Transform *placement);

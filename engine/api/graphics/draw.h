// What graphics.draw shares with sprite batches.
#pragma once

#include "api/core/object.h"
#include "render/2d/paint.h"

typedef struct {
    Shared shared;
    Rect rect;
} Quad;

extern const ObjectType quad_type, batch_type;

// Draws the batch that is argument 1.
void batch_draw(lua_State *L, const Transform *placement);

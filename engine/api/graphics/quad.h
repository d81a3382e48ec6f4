// Quads as scripts see them.
#pragma once

#include "api/core/object.h"
#include "render/2d/quad.h"

extern const ObjectType quad_type;

void push_quad(lua_State *L, Rect rect);

// A Quad: a rectangle of an image's pixels.
#pragma once

#include "api/core/object.h"

typedef struct {
    Shared shared;
    Rect rect;
} Quad;

extern const ObjectType quad_type;

void push_quad(lua_State *L, Rect rect);

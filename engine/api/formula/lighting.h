// Keeps the renderer's formula in step with the function given to graphics.setLighting.
#pragma once

#include "api/core/api.h"

// Traces that function, once a frame and after each setLighting. Every 3D draw calls this before
// it takes pointers, since it may run Lua and raise. It leaves the stack as it was.
void api_prepare_lighting(lua_State *L);

// What the host needs of engine.graphics. Opening the module makes Api.graphics and sets Api.color
// to white.
#pragma once

#include "api/core/api.h"

// Call before each draw. It makes the screen the target, drops the transform stack and the scissor,
// and clears to the background colour. False when out of memory.
bool graphics_begin_frame(Api *api);
// The same, but the screen stays as it is.
bool graphics_skip_frame(Api *api);
// Call once the Lua state is closed. It accepts an Api whose module was never opened.
void graphics_free(Api *api);

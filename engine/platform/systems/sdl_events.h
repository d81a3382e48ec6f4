// From SDL's events to ours.
#pragma once

#include "platform/input/event.h"

#include <SDL.h>

// From the window's points to the frame's pixels, for x and y.
typedef struct {
    double scale[2], offset[2];
} PointerMap;

// False if scripts have no use for the event. Gamepads are opened and closed on the way.
bool translate_sdl_event(const SDL_Event *from, const PointerMap *pointer, Event *event);

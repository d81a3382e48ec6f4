// What the host needs of the input modules.
#pragma once

#include "api/core/api.h"
#include "platform/input/event.h"

// Pushes the callback's name and its arguments, and returns how many values that is.
int api_push_event(lua_State *L, const Event *event);
// Pushes the Joystick that scripts have for this id, or else a new one.
void api_push_joystick(lua_State *L, int id);
// Pushes a whole number as an integer, so that it prints as one.
void api_push_number(lua_State *L, double number);

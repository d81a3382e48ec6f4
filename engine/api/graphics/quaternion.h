// What matrices need of quaternions.
#pragma once

#include "api/core/api.h"

// Reads a turn from `first` on: a Quaternion, or an angle and an axis. The result is x, y, z, w.
void check_turn(lua_State *L, int first, float turn[4]);
// Pushes the angle, from 0 to pi, and the axis.
int push_angle_and_axis(lua_State *L, const float turn[4]);

// Matrices as arguments of other modules' functions.
#pragma once

#include "api/core/api.h"

// Copies the top three rows of the matrix at `index`. Nil gives the identity.
void matrix_optional(lua_State *L, int index, double rows[3][4]);

// Matrices as arguments of other modules' functions.
#pragma once

#include "api/api.h"

// Copies the top three rows of the matrix at `index`. False if the value is not a matrix.
bool matrix_test(lua_State *L, int index, double rows[3][4]);
// The same, but nil gives the identity and any other value is an error.
void matrix_optional(lua_State *L, int index, double rows[3][4]);

// Matrices as arguments of other modules' functions.
#pragma once

#include "api/core/api.h"

bool is_matrix(lua_State *L, int index);
// Copies the top three rows of the matrix at `index`. Nil gives the identity.
void matrix_optional(lua_State *L, int index, double rows[3][4]);
// The reverse: sets and pushes the matrix at `index`, or for nil a new one. Returns 1.
int push_matrix_into(lua_State *L, int index, const double rows[3][4]);

// `next` and `pairs`, in an order that is the same in every run and on every system.
#pragma once

#include "api/core/api.h"

// Replaces the two globals. Call it once the others are there.
void key_order_open(lua_State *L);
// Like lua_next, in that order. It allocates.
bool key_order_next(lua_State *L, int table);

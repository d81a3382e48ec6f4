// table.sort, as a stable merge sort. Lua's own takes pivots from the clock when a partition is
// uneven, so equal items would end up in another order in each run.
#pragma once

#include "api/core/api.h"

int table_sort(lua_State *L);

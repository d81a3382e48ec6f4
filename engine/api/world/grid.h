// Shared by the files that make and bind grid worlds.
#pragma once

#include "api/core/object.h"
#include "formats/map/grid_plan.h"

// Reads the description at `table` into a new plan. Pushes a table that keeps the plan's texts.
void api_read_grid_table(lua_State *L, int table, GridPlan *plan);

// Pushes the world of a Tiled map.
void api_push_tiled_world(lua_State *L, const char *path);

// engine.world.newGrid
int api_new_grid(lua_State *L);

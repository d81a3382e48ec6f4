// What --pack and --export need beyond a trusted script's powers. Other runs do not get these.
#pragma once

#include <lua.h>

// Adds them to the table on top of the stack.
void export_privileges_add(lua_State *L);

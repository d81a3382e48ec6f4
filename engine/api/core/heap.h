// Lua's allocator. It charges the memory budget, and numbers objects in the order that they are
// made, which unlike their addresses is the same in every run.
#pragma once

#include "api/core/api.h"

// An empty state, or NULL when out of memory. One is open at a time.
lua_State *heap_open(void);
void heap_close(lua_State *L);

// The number of a table, closure, thread or full userdata.
uint64_t heap_birth(lua_State *L, int index);

// From now on, an allocation that would pass the limit first frees the objects that no script can
// reach, whether Lua or the engine asks for it. No script's code runs meanwhile.
void heap_start_reclaiming(lua_State *L);
// Takes the userdata on top into that: once it is unreachable, `release` may be given its block
// ahead of its finalizer. One function serves all.
void heap_watch(lua_State *L, void (*release)(void *block));

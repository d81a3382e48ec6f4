// What the bindings share. A binding checks its arguments, calls down, and raises errors.
//
// Reading a table or allocating can run Lua code (a metamethod, a finalizer) that releases or
// changes any object. So a binding reads its plain arguments first and takes pointers last. Any
// allocation, the engine's too, can free an object that no script can reach: keep its handle on the
// stack while using it.
#pragma once

#include "base/error.h"
#include "render/core/renderer.h"

#include <lauxlib.h>
#include <lua.h>

// One for each Lua state. The host fills in the first group and outlives the state.
typedef struct {
    Renderer *renderer;
    Image *screen;
    uint64_t frame;     // counts up before each draw
    bool refines_light; // the frame loop calls api_refine_light, so a bake need not be waited for
    // Takes work that a script has waited for off its time. It fails if the call must end now.
    bool (*excuse_time)(double seconds, Error *error);

    Color color;               // graphics.setColor; also tints meshes and billboards
    struct Graphics *graphics; // the rest of the 2D state
    struct Lighting *lighting; // graphics.setLighting
} Api;

static inline Api *api_of(lua_State *L) {
    return *(Api **)lua_getextraspace(L);
}

// Raises the message as it stands, after the script's file and line.
_Noreturn void api_raise(lua_State *L, const Error *error);
_Noreturn void api_raise_out_of_memory(lua_State *L);

static inline void api_check_memory(lua_State *L, bool succeeded) {
    if (!succeeded) api_raise_out_of_memory(L);
}

// Memory for the length of a call, safe from errors: a userdata, left on the stack.
void *api_push_scratch(lua_State *L, size_t count, size_t size);

// `mode` is "k" or "v".
void api_push_weak_table(lua_State *L, const char *mode);
// Pushes a zeroed userdata, which is handed to `finalize` when the Lua state closes or drops it.
void *api_push_finalized(lua_State *L, size_t size, lua_CFunction finalize);

// Pushes engine[module], which is made if need be.
void api_push_module(lua_State *L, const char *module);
// Adds functions to it.
void api_register(lua_State *L, const char *module, const luaL_Reg *functions);

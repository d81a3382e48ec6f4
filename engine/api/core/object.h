// Lua handles to shared objects. Each has `release` and `type`; `__gc`, `__close` and `release`
// take one path, and using a released handle is an error.
#pragma once

#include "api/core/api.h"

typedef struct ObjectType {
    const char *name;
    const luaL_Reg *methods;
    const struct ObjectType *parent; // whose methods it has and in whose place it is accepted
} ObjectType;

// Pushes a new metatable that scripts cannot reach, and then its empty table of methods.
void object_push_metatable(lua_State *L, const char *name, const luaL_Reg *events);
// Gives a type more methods, when a module opens. So a type can be defined below the files that
// have its methods.
void object_add_methods(lua_State *L, const ObjectType *type, const luaL_Reg *methods);

// Pushes a released handle. Make it before its object, so that no error can leak that, then store
// a reference through the result. The handle has one user value.
void **object_push_empty(lua_State *L, const ObjectType *type);
// Pushes a handle to a new, zeroed struct that begins with a Shared, and returns that.
void *object_push_new(lua_State *L, const ObjectType *type, size_t size, void (*destroy)(void *));
// Tells the collector of memory that it cannot see, once a new handle holds its object.
void object_report_size(lua_State *L, size_t bytes);

// NULL if the value is not of this type; an error if it is but has been released.
void *object_test(lua_State *L, int index, const ObjectType *type);
void *object_check(lua_State *L, int index, const ObjectType *type);

// The type of handles that never reach a script, and only keep an error from leaking something.
extern const ObjectType private_type;

// Pushes a second handle to an argument, and closes it as the binding returns. No script can
// release that one, so the result stays valid while Lua runs.
void *object_hold(lua_State *L, int index, const ObjectType *type);

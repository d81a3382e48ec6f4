// Plain values, such as matrices: a few numbers inside a userdata, with nothing to release.
#pragma once

#include "api/core/api.h"

typedef struct {
    const char *name;
    size_t size;
} PlainType;

// Makes the type's metatable, when its module opens.
void plain_register(lua_State *L, const PlainType *type, const luaL_Reg *methods,
                    const luaL_Reg *events);
// Pushes a new value and returns its bytes, which are aligned only as a pointer is.
void *plain_push(lua_State *L, const PlainType *type);

// The bytes, or NULL for any other value. Like a handle, one is known by its size and first word.
static inline void *plain_test(lua_State *L, int index, const PlainType *type) {
    const PlainType **block = lua_touserdata(L, index);
    bool fits = block && lua_rawlen(L, index) == sizeof(void *) + type->size;
    return fits && *block == type ? block + 1 : NULL;
}

static inline void *plain_check(lua_State *L, int index, const PlainType *type) {
    void *bytes = plain_test(L, index, type);
    if (bytes) return bytes;
    luaL_typeerror(L, index, type->name);
    __builtin_unreachable(); // luaL_typeerror does not return, but is not declared so
}

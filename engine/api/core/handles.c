// A weak table leads from an object's address to its handle, whose user value leads to its slot.
#include "api/core/handles.h"

static void push_table(lua_State *L) {
    static const char key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TTABLE) return;
    lua_pop(L, 1);
    api_push_weak_table(L, "v");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
}

static int find_or_make(lua_State *L) {
    const ObjectType *type = lua_touserdata(L, 1);
    void *object = lua_touserdata(L, 2);
    push_table(L);
    if (lua_rawgetp(L, 3, object) == LUA_TUSERDATA) {
        lua_getiuservalue(L, -1, 1);
        void **slot = lua_touserdata(L, -1);
        lua_pop(L, 1);
        if (*slot == object) return 1;
    }
    void **slot = object_push_empty(L, type);
    *slot = shared_retain(object);
    lua_pushlightuserdata(L, slot);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, 3, object);
    return 1;
}

// The call is protected, so that the reference is given up on an error too.
void push_new(lua_State *L, const ObjectType *type, void *object, const Error *error) {
    if (!object) api_raise(L, error);
    lua_pushcfunction(L, find_or_make);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushlightuserdata(L, object);
    int status = lua_pcall(L, 2, 1, 0);
    shared_release(object);
    if (status != LUA_OK) lua_error(L);
}

// The extra reference outlasts any finalizer that making the handle runs.
void push_shared(lua_State *L, const ObjectType *type, void *object) {
    push_new(L, type, shared_retain(object), NULL);
}

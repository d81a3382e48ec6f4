#include "api/core/object.h"

#include "api/core/heap.h"
#include "api/core/names.h"
#include "base/memory.h"
#include "base/shared.h"

// Scripts cannot write a userdata's bytes, so a handle is known by its size and mark: several
// times faster than comparing metatables.
typedef struct {
    const void *mark;
    const ObjectType *type;
    void *object;
} Handle;

static const char handle_mark;

const ObjectType private_type = {"private", (const luaL_Reg[]){{NULL, NULL}}, NULL};

static inline Handle *to_handle(lua_State *L, int index) {
    Handle *handle = lua_touserdata(L, index);
    return handle && lua_rawlen(L, index) == sizeof *handle && handle->mark == &handle_mark ? handle
                                                                                            : NULL;
}

static Handle *check_self(lua_State *L) {
    Handle *handle = to_handle(L, 1);
    luaL_argexpected(L, handle, 1, "engine object");
    return handle;
}

static void empty_handle(void *block) {
    Handle *handle = block;
    void *object = handle->object;
    handle->object = NULL;
    shared_release(object);
}

static int release(lua_State *L) {
    Handle *handle = check_self(L);
    lua_pushboolean(L, handle->object != NULL);
    empty_handle(handle);
    return 1;
}

static int type_name(lua_State *L) {
    lua_pushstring(L, check_self(L)->type->name);
    return 1;
}

void object_push_metatable(lua_State *L, const char *name, const luaL_Reg *events) {
    lua_newtable(L);
    luaL_setfuncs(L, events, 0);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    names_guard_table(L, -1, name);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__index");
}

static void push_metatable(lua_State *L, const ObjectType *type) {
    static const luaL_Reg common[] = {{"release", release}, {"type", type_name}, {NULL, NULL}};
    static const luaL_Reg events[] = {{"__gc", release}, {"__close", release}, {NULL, NULL}};
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, type) == LUA_TTABLE) return;
    lua_pop(L, 1);
    object_push_metatable(L, type->name, events);
    luaL_setfuncs(L, common, 0);
    if (type->parent) luaL_setfuncs(L, type->parent->methods, 0);
    luaL_setfuncs(L, type->methods, 0);
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

void object_add_methods(lua_State *L, const ObjectType *type, const luaL_Reg *methods) {
    push_metatable(L, type);
    lua_getfield(L, -1, "__index");
    luaL_setfuncs(L, methods, 0);
    lua_pop(L, 2);
}

void **object_push_empty(lua_State *L, const ObjectType *type) {
    Handle *handle = lua_newuserdatauv(L, sizeof *handle, 1);
    *handle = (Handle){&handle_mark, type, NULL};
    push_metatable(L, type);
    lua_setmetatable(L, -2);
    heap_watch(L, empty_handle);
    return &handle->object;
}

void *object_push_new(lua_State *L, const ObjectType *type, size_t size, void (*destroy)(void *)) {
    void **slot = object_push_empty(L, type);
    Shared *object = memory_allocate_zeroed(1, size);
    api_check_memory(L, object);
    *object = SHARED(destroy);
    return *slot = object;
}

// Workers cannot collect when they run out of memory, so garbage gets only half of the free room.
void object_report_size(lua_State *L, size_t bytes) {
    static size_t least_used; // since the last full collection
    size_t used = memory_used(), limit = memory_limit();
    int kilobytes = (int)MIN(bytes >> 10, 1 << 20);
    least_used = MIN(least_used, used);
    if (!kilobytes || lua_gc(L, LUA_GCISRUNNING) != 1) return;
    if (used < least_used / 2 + limit / 2) {
        lua_gc(L, LUA_GCSTEP, kilobytes);
    } else {
        api_check_memory(L, renderer_flush(api_of(L)->renderer)); // it holds what was drawn
        lua_gc(L, LUA_GCCOLLECT);
        least_used = memory_used();
    }
}

void *object_test(lua_State *L, int index, const ObjectType *type) {
    const Handle *handle = to_handle(L, index);
    if (!handle || (handle->type != type && handle->type->parent != type)) return NULL;
    if (!handle->object) luaL_error(L, "this %s has been released", handle->type->name);
    return handle->object;
}

void *object_check(lua_State *L, int index, const ObjectType *type) {
    void *object = object_test(L, index, type);
    if (!object) luaL_typeerror(L, index, type->name);
    return object;
}

void *object_hold(lua_State *L, int index, const ObjectType *type) {
    object_check(L, index, type); // or the new handle would stand in for a missing argument
    void **slot = object_push_empty(L, type);
    lua_toclose(L, -1);
    return *slot = shared_retain(object_check(L, index, type));
}

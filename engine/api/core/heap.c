// Lua collects when an allocation fails, but runs no finalizer then, so the objects behind dead
// handles would stay. Two weak tables find those: a userdata that waits for its finalizer is gone
// from weak values, and still among weak keys.
#include "api/core/heap.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Stands before every block. Lua does not tell where a userdata's block starts, only where it
// ends, so that has a copy after it.
typedef uint64_t Birth;

enum { WATCHED = 1, REACHABLE }; // the two tables, on the stack of heap.idle

static struct {
    Birth births;
    lua_State *idle; // runs nothing else, so it can be used in the middle of anything
    void (*release)(void *block);
    bool refuse_next;
} heap;

static void release_unreachable(void) {
    lua_State *L = heap.idle;
    for (lua_pushnil(L); lua_next(L, WATCHED); lua_pop(L, 2)) {
        void *block = lua_touserdata(L, -2);
        if (lua_rawgetp(L, REACHABLE, block) == LUA_TNIL) heap.release(block);
    }
}

// After a refusal Lua collects, and asks once more.
static bool charge(size_t bytes) {
    bool refused = heap.refuse_next;
    heap.refuse_next = false;
    return !refused && memory_charge_with(bytes, heap.idle ? release_unreachable : NULL);
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    bool is_userdata = !block && old_size == LUA_TUSERDATA;
    Birth *start = block ? (Birth *)block - 1 : NULL;
    if (!block) old_size = 0; // it was the kind of object
    size_t growth = size > old_size ? size - old_size : 0;
    if (size == 0) {
        free(start);
        memory_refund(old_size);
        return NULL;
    }
    if (growth && !charge(growth)) return NULL;
    start = realloc(start, size + (is_userdata ? 2 : 1) * sizeof *start);
    if (!start || !growth) memory_refund(start ? old_size - size : growth);
    if (!start) return NULL;
    *start = ++heap.births;
    if (is_userdata) memcpy((char *)(start + 1) + size, start, sizeof *start);
    return start + 1;
}

lua_State *heap_open(void) {
    return lua_newstate(allocate, NULL);
}

void heap_close(lua_State *L) {
    memory_set_reclaimer(NULL);
    heap.idle = NULL;
    lua_close(L);
}

uint64_t heap_birth(lua_State *L, int index) {
    int type = lua_type(L, index);
    const char *at =
        type == LUA_TTHREAD ? lua_getextraspace(lua_tothread(L, index)) : lua_topointer(L, index);
    Birth birth;
    memcpy(&birth, type == LUA_TUSERDATA ? at + lua_rawlen(L, index) : at - sizeof birth,
           sizeof birth);
    return birth;
}

static int allocate_after_refusal(lua_State *L) {
    heap.refuse_next = true;
    lua_newtable(L);
    return 0;
}

// lua_gc would run scripts' finalizers, which could change whatever the caller is working on. A
// refused allocation brings about the collection that runs none.
static void reclaim(void) {
    lua_State *L = heap.idle;
    bool was_running = lua_gc(L, LUA_GCISRUNNING) == 1;
    if (was_running) lua_gc(L, LUA_GCSTOP);
    heap.idle = NULL; // its stack is not the usual one during the call
    lua_pushcfunction(L, allocate_after_refusal);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) lua_pop(L, 1);
    heap.idle = L;
    if (was_running) lua_gc(L, LUA_GCRESTART);
    release_unreachable();
}

void heap_start_reclaiming(lua_State *L) {
    lua_State *idle = lua_newthread(L);
    lua_sethook(idle, NULL, 0, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &heap);
    api_push_weak_table(L, "k");
    api_push_weak_table(L, "v");
    lua_xmove(L, idle, 2);
    heap.idle = idle;
    memory_set_reclaimer(reclaim);
}

static void push_weak_table(lua_State *L, int which) {
    lua_pushvalue(heap.idle, which);
    lua_xmove(heap.idle, L, 1);
}

void heap_watch(lua_State *L, void (*release)(void *block)) {
    if (!heap.idle) return;
    heap.release = release;
    push_weak_table(L, REACHABLE);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, lua_touserdata(L, -1));
    push_weak_table(L, WATCHED);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

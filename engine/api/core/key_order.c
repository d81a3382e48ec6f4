// Lua's own order follows a seed taken from the clock, the addresses of objects, and when the
// collector last cleared a removed key. So keys are sorted: numbers and strings by value, objects
// by age. A small table borrows one of a few Orders and is sorted for each traversal. A large one
// keeps its own, and is sorted again only when it has gained a key; its first key
// stays first.
#include "api/core/key_order.h"

#include "api/core/heap.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 32, RECENT = 8 };

// The upvalues of `next`.
#define STATE lua_upvalueindex(1)
#define OWN_ORDERS lua_upvalueindex(2)     // of large tables, by weak key
#define FUNCTION_RANKS lua_upvalueindex(3) // of light C functions, which have no age
#define RECENT_KEYS(slot) lua_upvalueindex(4 + (slot))

// The stack of `next`.
enum { TABLE = 1, KEY, KEYS };

typedef enum { POSITIVE, INTEGER, FLOAT, STRING, BOOLEAN, LIGHT, OBJECT } KeyKind;

typedef struct {
    uint64_t rank;
    const char *text; // a string's bytes, or the address of something light
    size_t length;
    uint32_t place; // in the Order's table of keys
    KeyKind kind;
} SortKey;

// Positions count from 1. The first `run` keys are 1, 2, 3 and so on, and are not stored. The rest
// are in a table with weak values, which is a large Order's user value.
typedef struct {
    uint32_t run, count, capacity;
    uint32_t head;   // the keys before this position have been removed
    uint32_t cursor; // of the key last given
    bool unchecked;  // the head was given out with no search for new keys
    uint32_t places[];
} Order;

// A large Order lives as long as its table, and no other table has that birth.
typedef struct {
    uint64_t table;
    Order *order, *spare;
    int slot; // of the spare's keys
} Recent;

typedef struct {
    Recent recent[RECENT]; // the last used comes first
} State;

static const char next_key;

static uint64_t leading_bytes(const char *text, size_t length) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < MIN(length, sizeof bytes); i++)
        bytes |= (uint64_t)(unsigned char)text[i] << (56 - 8 * i);
    return bytes;
}

static bool is_light_function(lua_State *L, int index) {
    if (!lua_iscfunction(L, index)) return false;
    bool has_upvalue = lua_getupvalue(L, index, 1);
    lua_pop(L, has_upvalue);
    return !has_upvalue;
}

// Ranks the functions of the table on top by their names, and pops it.
static void rank_functions(lua_State *L, int ranks, int depth) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (depth && lua_istable(L, -1)) {
            lua_pushvalue(L, -1);
            rank_functions(L, ranks, depth - 1);
        }
        if (lua_type(L, -2) != LUA_TSTRING || !is_light_function(L, -1)) continue;
        uint64_t hash = 0;
        for (const char *letter = lua_tostring(L, -2); *letter; letter++)
            hash = hash * 131 + (unsigned char)*letter;
        lua_pushvalue(L, -1);
        bool ranked = lua_rawget(L, ranks) != LUA_TNIL && (uint64_t)lua_tointeger(L, -1) <= hash;
        lua_pop(L, 1);
        if (ranked) continue;
        lua_pushvalue(L, -1);
        lua_pushinteger(L, (lua_Integer)hash);
        lua_rawset(L, ranks);
    }
    lua_pop(L, 1);
}

// Methods come into being with their type's first object, so they are ranked when one is met.
static void rank_methods(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, LUA_REGISTRYINDEX); lua_pop(L, 1)) {
        if (!lua_istable(L, -1)) continue;
        bool is_type = lua_getfield(L, -1, "__name") != LUA_TNIL;
        lua_pop(L, 1);
        if (!is_type) continue;
        lua_pushvalue(L, -1);
        rank_functions(L, FUNCTION_RANKS, 1);
    }
}

static uint64_t function_rank(lua_State *L) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, FUNCTION_RANKS) == LUA_TNIL) {
        rank_methods(L);
        lua_copy(L, -2, -1);
        lua_rawget(L, FUNCTION_RANKS);
    }
    uint64_t rank = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return rank;
}

// Describes the key on top.
static void describe(lua_State *L, SortKey *key) {
    int type = lua_type(L, -1);
    if (type == LUA_TSTRING) {
        key->kind = STRING;
        key->text = lua_tolstring(L, -1, &key->length);
        key->rank = leading_bytes(key->text, key->length);
    } else if (lua_isinteger(L, -1)) {
        lua_Integer number = lua_tointeger(L, -1);
        *key = (SortKey){.kind = number > 0 ? POSITIVE : INTEGER, .rank = -(uint64_t)number};
        if (number > 0) key->rank = (uint64_t)number;
    } else if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, -1);
        *key = (SortKey){.kind = FLOAT};
        memcpy(&key->rank, &number, sizeof number);
    } else if (type == LUA_TBOOLEAN) {
        *key = (SortKey){.kind = BOOLEAN, .rank = (uint64_t)lua_toboolean(L, -1)};
    } else if (type == LUA_TLIGHTUSERDATA || is_light_function(L, -1)) {
        *key = (SortKey){.kind = LIGHT, .rank = function_rank(L), .text = lua_topointer(L, -1)};
    } else {
        *key = (SortKey){.kind = OBJECT, .rank = heap_birth(L, -1)};
    }
}

static inline bool precedes(const SortKey *a, const SortKey *b) {
    if (a->kind != b->kind) return a->kind < b->kind;
    if (a->rank != b->rank) return a->rank < b->rank;
    if (a->kind != STRING) return (uintptr_t)a->text < (uintptr_t)b->text;
    int order = memcmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order < 0 : a->length < b->length;
}

static int compare_keys(const void *a, const void *b) {
    return precedes(a, b) ? -1 : precedes(b, a);
}

// qsort's calls would be most of the time that a small table takes.
static void insertion_sort(const SortKey *keys, uint32_t count, uint32_t *places) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = i;
        for (; at && precedes(&keys[i], &keys[places[at - 1] - 1]); at--)
            places[at] = places[at - 1];
        places[at] = keys[i].place;
    }
}

static uint32_t run_length(lua_State *L) {
    uint32_t run = 0;
    for (; lua_rawgeti(L, TABLE, (lua_Integer)run + 1) != LUA_TNIL; lua_pop(L, 1))
        run++;
    lua_pop(L, 1);
    return run;
}

static size_t count_keys(lua_State *L) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, TABLE); lua_pop(L, 1))
        count++;
    return count;
}

// Takes the key on top, and leaves it there. False when the Order is full.
static bool gather(lua_State *L, Order *order, SortKey *keys) {
    SortKey key;
    describe(L, &key);
    if (key.kind == POSITIVE && key.rank <= order->run) return true;
    uint32_t stored = order->count - order->run;
    if (stored == order->capacity) return false;
    key.place = stored + 1;
    keys[stored] = key;
    order->count++;
    lua_pushvalue(L, -1);
    lua_rawseti(L, KEYS, key.place);
    return true;
}

// Starts the Order afresh with the table's keys. No finalizer can run in here.
static bool gather_all(lua_State *L, Order *order, uint32_t run, SortKey *keys) {
    *order = (Order){.run = run, .count = run, .capacity = order->capacity, .head = 1};
    for (lua_pushnil(L); lua_next(L, TABLE);) {
        lua_pop(L, 1);
        if (gather(L, order, keys)) continue;
        lua_pop(L, 1);
        return false;
    }
    return true;
}

static void push_key(lua_State *L, const Order *order, uint32_t position) {
    if (position <= order->run)
        lua_pushinteger(L, position);
    else
        lua_rawgeti(L, KEYS, order->places[position - order->run - 1]);
}

// Pushes the first key from `position` on that the table still has, and its value. 0 if none.
static uint32_t push_entry(lua_State *L, const Order *order, uint32_t position) {
    for (; position <= order->count; position++) {
        push_key(L, order, position);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, TABLE) != LUA_TNIL) return position;
        lua_pop(L, 2);
    }
    return 0;
}

static bool is_at(lua_State *L, const Order *order, uint32_t position) {
    if (position < 1 || position > order->count) return false;
    push_key(L, order, position);
    bool same = lua_rawequal(L, -1, KEY);
    lua_pop(L, 1);
    return same;
}

// The position of KEY, or 0.
static uint32_t locate(lua_State *L, const Order *order) {
    if (is_at(L, order, order->cursor)) return order->cursor;
    if (is_at(L, order, order->head)) return order->head;
    lua_Integer number = lua_isinteger(L, KEY) ? lua_tointeger(L, KEY) : 0;
    if (number >= 1 && number <= order->run) return (uint32_t)number;
    for (uint32_t position = order->run + 1; position <= order->count; position++)
        if (is_at(L, order, position)) return position;
    return 0;
}

static bool has_new_keys(lua_State *L, const Order *order) {
    size_t known = 0;
    for (uint32_t at = order->head; (at = push_entry(L, order, at)); at++, known++)
        lua_pop(L, 2);
    return count_keys(L) > known;
}

static void move_recent(State *state, int from, int to) {
    Recent moved = state->recent[from];
    for (int step = from < to ? 1 : -1; from != to; from += step)
        state->recent[from] = state->recent[from + step];
    state->recent[to] = moved;
}

// The table's entry, brought to the front. Its Order's keys, or the spare's, are put at KEYS.
static Recent *find_recent(lua_State *L) {
    State *state = lua_touserdata(L, STATE);
    uint64_t table = heap_birth(L, TABLE);
    int found = 0;
    while (found < RECENT - 1 && state->recent[found].table != table)
        found++;
    if (found) move_recent(state, found, 0);
    Recent *recent = state->recent;
    assert(recent->spare);
    lua_settop(L, KEY);
    if (recent->table != table || recent->order != recent->spare) {
        if (recent->table != table) recent->order = NULL;
        recent->table = table;
        lua_pushvalue(L, TABLE);
        if (lua_rawget(L, OWN_ORDERS) != LUA_TNIL) {
            recent->order = lua_touserdata(L, -1);
            lua_getiuservalue(L, -1, 1);
            lua_replace(L, KEYS);
            return recent;
        }
        lua_pop(L, 1);
    }
    lua_pushvalue(L, RECENT_KEYS(recent->slot));
    return recent;
}

// KEY keeps its place though it may have been removed, so a traversal can go on from it.
static bool sort_small(lua_State *L, Recent *recent) {
    SortKey keys[SMALL + 1] = {0};
    Order *order = recent->spare;
    uint32_t run = run_length(L);
    recent->order = NULL;
    order->capacity = SMALL - run;
    if (run > SMALL || !gather_all(L, order, run, keys)) return false;
    lua_pushvalue(L, KEY);
    if (!lua_isnil(L, KEY) && lua_rawget(L, TABLE) == LUA_TNIL) {
        order->capacity++;
        lua_pushvalue(L, KEY);
        gather(L, order, keys);
    }
    lua_settop(L, KEYS);
    insertion_sort(keys, order->count - run, order->places);
    recent->order = order;
    return true;
}

// With `key_first` KEY is the head, which a traversal has begun with.
static void sort_large(lua_State *L, bool key_first) {
    Order *order;
    SortKey *keys;
    do { // again if a finalizer has added keys
        size_t count = count_keys(L) - (key_first ? 0 : run_length(L));
        lua_settop(L, KEY);
        lua_createtable(L, (int)count, 0);
        lua_getmetatable(L, RECENT_KEYS(0));
        lua_setmetatable(L, KEYS);
        keys = api_push_scratch(L, count, sizeof *keys);
        order = lua_newuserdatauv(L, sizeof *order + count * sizeof *order->places, 1);
        order->capacity = (uint32_t)count;
    } while (!gather_all(L, order, key_first ? 0 : run_length(L), keys));
    uint32_t stored = order->count - order->run;
    qsort(keys, stored, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < stored; i++)
        order->places[i] = keys[i].place;
    uint32_t position = key_first ? locate(L, order) : 0;
    if (position) {
        memmove(order->places + 1, order->places, (position - 1) * sizeof *order->places);
        order->places[0] = keys[position - 1].place;
    }
    lua_pushvalue(L, KEYS);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, TABLE);
    lua_insert(L, -2);
    lua_rawset(L, OWN_ORDERS);
    find_recent(L)->table = 0; // a finalizer may have sorted the table too
}

static bool is_large(const Recent *recent) {
    return recent->order && recent->order != recent->spare;
}

static Recent *sort(lua_State *L, Recent *recent, bool key_first) {
    if (!is_large(recent) && sort_small(L, recent)) return recent;
    sort_large(L, key_first);
    recent = find_recent(L);
    assert(recent->order);
    return recent;
}

static int give_entry(lua_State *L, Recent *recent, uint32_t position) {
    recent->order->cursor = push_entry(L, recent->order, position);
    if (recent->order->cursor) return 2;
    move_recent(lua_touserdata(L, STATE), 0, RECENT - 1);
    lua_pushnil(L);
    return 1;
}

// `next(t)` mostly asks whether a table is empty, or for any one key. So where a first key is at
// hand, the search for new ones waits for the second step.
static int give_first(lua_State *L, Recent *recent) {
    Order *order = recent->order;
    bool is_list = lua_rawgeti(L, TABLE, 1) != LUA_TNIL;
    if (!is_large(recent) && is_list) {
        recent->order = NULL;
        lua_pushinteger(L, 1);
        lua_insert(L, -2);
        return 2;
    }
    lua_pop(L, 1);
    uint32_t head = is_large(recent) ? push_entry(L, order, order->head) : 0;
    if (head) {
        bool leads = !is_list || (lua_isinteger(L, -2) && lua_tointeger(L, -2) == 1);
        order->head = head;
        order->unchecked = true;
        if (leads) return 2;
        lua_pop(L, 2);
    }
    return give_entry(L, sort(L, recent, false), 1);
}

static int next(lua_State *L) {
    luaL_checktype(L, TABLE, LUA_TTABLE);
    if (lua_isnoneornil(L, KEY)) {
        lua_settop(L, KEY);
        if (lua_next(L, TABLE)) {
            lua_settop(L, TABLE);
            return give_first(L, find_recent(L));
        }
        lua_pushnil(L);
        return 1;
    }
    Recent *recent = find_recent(L);
    Order *order = recent->order;
    uint32_t position = order ? locate(L, order) : 0;
    bool is_stale = !position && !is_large(recent), is_second_step = false;
    if (is_large(recent) && order->unchecked && position <= order->head) {
        is_stale = has_new_keys(L, order);
        is_second_step = !(position == 1 && order->run);
        order->unchecked = is_stale; // until it is replaced, as memory may run out
    }
    if (is_stale) {
        recent = sort(L, recent, is_second_step);
        position = locate(L, recent->order);
    }
    // A large table's Order lacks KEY only if that came first, and was removed.
    return give_entry(L, recent, position + 1);
}

static int return_three(lua_State *L, int status, lua_KContext context) {
    (void)L, (void)status, (void)context;
    return 3;
}

static int pairs(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        lua_callk(L, 1, 3, 0, return_three);
        return 3;
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

bool key_order_next(lua_State *L, int table) {
    table = lua_absindex(L, table);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &next_key);
    lua_pushvalue(L, table);
    lua_rotate(L, -3, 2);
    lua_call(L, 2, 2);
    bool found = !lua_isnil(L, -2);
    if (!found) lua_pop(L, 2);
    return found;
}

void key_order_open(lua_State *L) {
    enum { UPVALUES = 3 + RECENT };
    luaL_checkstack(L, UPVALUES + LUA_MINSTACK, NULL);
    State *state = lua_newuserdatauv(L, sizeof *state, RECENT);
    int first = lua_gettop(L);
    api_push_weak_table(L, "k");
    lua_newtable(L);
    lua_pushglobaltable(L);
    rank_functions(L, first + 2, 2);
    for (int slot = 0; slot < RECENT; slot++) {
        Order *spare = api_push_scratch(L, 1, sizeof *spare + (SMALL + 1) * sizeof *spare->places);
        state->recent[slot] = (Recent){.spare = spare, .slot = slot};
        lua_setiuservalue(L, first, slot + 1);
        api_push_weak_table(L, "v");
    }
    lua_pushcclosure(L, next, UPVALUES);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &next_key);
    lua_pushvalue(L, -1);
    lua_setglobal(L, "next");
    lua_pushcclosure(L, pairs, 1);
    lua_setglobal(L, "pairs");
}

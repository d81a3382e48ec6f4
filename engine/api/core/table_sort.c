// Indices are sorted, and the items moved once at the end, so an error leaves the list as it was.
#include "api/core/table_sort.h"

#include <limits.h>
#include <string.h>

enum { LIST = 1, COMPARISON, SHORT_LIST = 256 };

static bool is_less(lua_State *L, bool has_comparison, int a, int b) {
    if (has_comparison) lua_pushvalue(L, COMPARISON);
    lua_geti(L, LIST, a);
    lua_geti(L, LIST, b);
    if (has_comparison) lua_call(L, 2, 1);
    bool less = has_comparison ? lua_toboolean(L, -1) : lua_compare(L, -2, -1, LUA_OPLT);
    lua_pop(L, has_comparison ? 1 : 2);
    return less;
}

// `spare` has room for half of the indices.
static void merge_sort(lua_State *L, bool has_comparison, int *indices, int count, int *spare) {
    if (count < 2) return;
    int half = count / 2;
    merge_sort(L, has_comparison, indices, half, spare);
    merge_sort(L, has_comparison, indices + half, count - half, spare);
    // A list that is sorted in every frame is mostly in order already.
    if (half > 2 && !is_less(L, has_comparison, indices[half], indices[half - 1])) return;
    memcpy(spare, indices, half * sizeof *spare);
    for (int left = 0, right = half, to = 0; left < half; to++) {
        bool from_right = right < count && is_less(L, has_comparison, indices[right], spare[left]);
        indices[to] = from_right ? indices[right++] : spare[left++];
    }
}

// Item i comes from sources[i - 1]. Each cycle of moves keeps its first item on the stack.
static void move_items(lua_State *L, int *sources, int count) {
    for (int first = 1; first <= count; first++) {
        if (sources[first - 1] == first) continue;
        lua_geti(L, LIST, first);
        for (int to = first, from = 0; from != first; to = from) {
            from = sources[to - 1];
            sources[to - 1] = to;
            if (from != first) lua_geti(L, LIST, from);
            lua_seti(L, LIST, to);
        }
    }
}

int table_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    lua_Integer length = luaL_len(L, LIST);
    if (length < 2) return 0;
    luaL_argcheck(L, length < INT_MAX, LIST, "array too big");
    bool has_comparison = !lua_isnoneornil(L, COMPARISON);
    if (has_comparison) luaL_checktype(L, COMPARISON, LUA_TFUNCTION);
    int count = (int)length, room[SHORT_LIST + SHORT_LIST / 2];
    int *indices =
        count <= SHORT_LIST ? room : api_push_scratch(L, (size_t)count + count / 2, sizeof(int));
    for (int i = 0; i < count; i++)
        indices[i] = i + 1;
    merge_sort(L, has_comparison, indices, count, indices + count);
    move_items(L, indices, count);
    return 0;
}

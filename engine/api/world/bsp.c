// engine.bsp. A tree never changes, so a walk needs only to know that it has not been released.
#include "api/world/bsp.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"

const char *const SPLITTER_NAMES[] = {"best", "first", NULL};
const char *const ORDER_NAMES[] = {"frontToBack", "backToFront", NULL};

Segment read_segment(lua_State *L, int index, lua_Integer number) {
    if (!lua_istable(L, index))
        luaL_error(L, "wall %I must be {x1, y1, x2, y2}, not %s", number, luaL_typename(L, index));
    double ends[4];
    for (int i = 0; i < 4; i++) {
        int is_number;
        lua_geti(L, index, i + 1);
        ends[i] = lua_tonumberx(L, -1, &is_number);
        if (!is_number || !(fabs(ends[i]) <= BSP_MAX_COORDINATE))
            luaL_error(L, "wall %I: item %d of {x1, y1, x2, y2} must be a finite number within 1e9",
                       number, i + 1);
        lua_pop(L, 1);
    }
    return (Segment){ends[0], ends[1], ends[2], ends[3]};
}

int push_segment(lua_State *L, const Segment *segment) {
    return push_numbers(L, (double[]){segment->x1, segment->y1, segment->x2, segment->y2}, 4);
}

void push_segment_list(lua_State *L, const Segment *segment) {
    push_number_list(L, (double[]){segment->x1, segment->y1, segment->x2, segment->y2}, 4);
}

bool check_direction(lua_State *L, int index, int count, double *direction) {
    double largest = 0, square = 0;
    for (int i = 0; i < count; i++) {
        direction[i] = check_finite(L, index + i);
        largest = MAX(largest, fabs(direction[i]));
    }
    if (largest == 0) return false;
    for (int i = 0; i < count; i++) {
        direction[i] /= largest; // so that no square overflows
        square += direction[i] * direction[i];
    }
    for (int i = 0; i < count; i++)
        direction[i] /= sqrt(square);
    return true;
}

double check_reach(lua_State *L, int index) {
    double reach = luaL_optnumber(L, index, INFINITY);
    luaL_argcheck(L, reach >= 0, index, "the range must be 0 or more");
    return reach;
}

static const Bsp *check_tree(lua_State *L, int index) {
    return object_check(L, index, &bsp_type);
}

static int build(lua_State *L) {
    static const char *const options[] = {"splitter", NULL};
    luaL_checktype(L, 1, LUA_TTABLE);
    BspSplitter splitter = BSP_SPLIT_BEST;
    if (check_options(L, 2, options))
        splitter = field_choice(L, 2, "splitter", SPLITTER_NAMES, BSP_SPLIT_BEST);
    lua_Integer count = luaL_len(L, 1);
    if (count < 0 || count > BSP_MAX_WALLS)
        return luaL_error(L, "a tree may have at most %d walls", BSP_MAX_WALLS);
    Segment *walls = api_push_scratch(L, count, sizeof *walls);
    for (lua_Integer i = 0; i < count; i++) {
        lua_geti(L, 1, i + 1);
        walls[i] = read_segment(L, -1, i + 1);
        lua_pop(L, 1);
    }
    Error error;
    void **handle = object_push_empty(L, &bsp_type);
    Bsp *tree = *handle = bsp_build(walls, count, sizeof *walls, splitter, &error);
    if (!tree) api_raise(L, &error);
    object_report_size(L,
                       tree->node_count * sizeof(BspNode) + tree->piece_count * sizeof(BspPiece));
    return 1;
}

static int get_stats(lua_State *L) {
    const Bsp tree = *check_tree(L, 1);
    lua_createtable(L, 0, 4);
    store_integer(L, "nodes", tree.node_count);
    store_integer(L, "segments", tree.piece_count);
    store_integer(L, "splits", tree.split_count);
    store_integer(L, "depth", tree.depth);
    return 1;
}

// A walk is a userdata whose user value is its iterator, which holds the walk and the tree. A `for`
// loop closes it, and that leaves it in the registry for the next loop: walking allocates nothing.
enum { WALK_UPVALUE = 1, TREE_UPVALUE };
static const char WALK_TYPE[] = "BspWalk", spare_walk;

static int walk_on(lua_State *L) {
    if (lua_isnil(L, lua_upvalueindex(TREE_UPVALUE))) return 0;
    check_tree(L, lua_upvalueindex(TREE_UPVALUE));
    const BspPiece *piece = bsp_walk_next(lua_touserdata(L, lua_upvalueindex(WALK_UPVALUE)));
    if (!piece) return 0;
    lua_pushinteger(L, piece->wall + 1);
    return 1 + push_segment(L, &piece->segment);
}

static int close_walk(lua_State *L) {
    luaL_checkudata(L, 1, WALK_TYPE);
    lua_getiuservalue(L, 1, 1);
    lua_pushnil(L);
    lua_setupvalue(L, -2, TREE_UPVALUE);
    lua_settop(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &spare_walk);
    return 0;
}

static BspWalk *push_walk(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &spare_walk) == LUA_TUSERDATA) {
        lua_pushboolean(L, false);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &spare_walk);
        return lua_touserdata(L, -1);
    }
    lua_pop(L, 1);
    BspWalk *state = lua_newuserdatauv(L, sizeof *state, 1);
    luaL_setmetatable(L, WALK_TYPE);
    lua_pushvalue(L, -1);
    lua_pushnil(L);
    lua_pushcclosure(L, walk_on, 2);
    lua_setiuservalue(L, -2, 1);
    return state;
}

static int walk(lua_State *L) {
    enum { STATE = 2, ITERATOR };
    double x = check_finite(L, 2), y = check_finite(L, 3);
    BspOrder order = check_choice(L, 4, ORDER_NAMES, BSP_FRONT_TO_BACK);
    lua_settop(L, 1);
    BspWalk *state = push_walk(L);
    *state = (BspWalk){.tree = check_tree(L, 1), .x = x, .y = y, .order = order};
    lua_getiuservalue(L, STATE, 1);
    lua_pushvalue(L, 1);
    lua_setupvalue(L, ITERATOR, TREE_UPVALUE);
    lua_settop(L, ITERATOR + 2);
    lua_pushvalue(L, STATE);
    return 4;
}

static int get_leaf(lua_State *L) {
    double x = check_finite(L, 2), y = check_finite(L, 3);
    bool in_front;
    int32_t node = bsp_find_leaf(check_tree(L, 1), x, y, &in_front);
    if (node == BSP_NONE) return 0;
    lua_pushinteger(L, node + 1);
    lua_pushstring(L, in_front ? "front" : "back");
    return 2;
}

static int raycast(lua_State *L) {
    double origin[] = {check_finite(L, 2), check_finite(L, 3)}, direction[2], distance;
    luaL_argcheck(L, check_direction(L, 4, 2, direction), 4, "the direction has no length");
    BspRay ray;
    bsp_ray_start(&ray, check_tree(L, 1), origin, direction, check_reach(L, 6), false);
    const BspPiece *piece = bsp_ray_next(&ray, &distance);
    if (!piece) return 0;
    lua_pushinteger(L, piece->wall + 1);
    lua_pushnumber(L, distance);
    for (int axis = 0; axis < 2; axis++)
        lua_pushnumber(L, origin[axis] + distance * direction[axis]);
    return 4;
}

static BspNode check_node(lua_State *L) {
    const Bsp *tree = check_tree(L, 1);
    return tree->nodes[check_index(L, 2, tree->node_count)];
}

static int get_line(lua_State *L) {
    BspNode node = check_node(L);
    return push_segment(L, &node.line);
}

static int get_links(lua_State *L) {
    BspNode node = check_node(L);
    push_optional_index(L, node.front);
    push_optional_index(L, node.back);
    push_optional_index(L, node.parent);
    return 3;
}

static int get_node(lua_State *L) {
    BspNode node = check_node(L);
    lua_newtable(L);
    store_optional_index(L, "front", node.front);
    store_optional_index(L, "back", node.back);
    store_optional_index(L, "parent", node.parent);
    store_boolean(L, "convex", node.convex);
    store_number_list(
        L, "bounds", (double[]){node.bounds[0], node.bounds[1], node.bounds[2], node.bounds[3]}, 4);
    push_segment_list(L, &node.line);
    lua_setfield(L, -2, "line");
    lua_createtable(L, (int)node.piece_count, 0);
    for (uint32_t i = 0; i < node.piece_count; i++) {
        BspPiece piece = check_tree(L, 1)->pieces[node.first_piece + i];
        push_segment_list(L, &piece.segment);
        store_integer(L, "wall", piece.wall + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "segments");
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"getStats", get_stats}, {"walk", walk},          {"getLeaf", get_leaf}, {"raycast", raycast},
    {"getLine", get_line},   {"getLinks", get_links}, {"getNode", get_node}, {NULL, NULL},
};

const ObjectType bsp_type = {"Bsp", METHODS, NULL};

void api_open_bsp(lua_State *L) {
    static const luaL_Reg functions[] = {{"build", build}, {NULL, NULL}};
    api_register(L, "bsp", functions);
    luaL_newmetatable(L, WALK_TYPE);
    lua_pushcfunction(L, close_walk);
    lua_setfield(L, -2, "__close");
    lua_pushstring(L, WALK_TYPE);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}

#include "api/formula/traced.h"

#include "api/core/names.h"
#include "render/formula/program.h"

enum { PLACE_BITS = 18, MOST_VALUES = 1 << PLACE_BITS };

static const char VECTOR_TYPE[] = "engine.Vector";
// Lua's own errors quote this: "number expected, got ...".
static const char TRACED_TYPE[] =
    "a formula's value; use engine.light's functions on it, not math's";
static const char tracer_key;

Value value_apply(Graph *graph, Operation operation, const Value *operands) {
    Value result = {0};
    for (int i = 0; i < operand_count(operation); i++) {
        result.vector |= operands[i].vector;
        result.traced |= operands[i].traced;
    }
    for (int i = 0; i < 3; i++)
        result.terms[i] = i && !result.vector
                              ? result.terms[0]
                              : GRAPH_APPLY(graph, operation, operands[0].terms[i],
                                            operands[1].terms[i], operands[2].terms[i]);
    return result;
}

Value value_join(Value x, Value y, Value z) {
    return (Value){{x.terms[0], y.terms[0], z.terms[0]}, true, x.traced || y.traced || z.traced};
}

Value value_dot(Graph *graph, Value a, Value b) {
    Value products = VALUE_APPLY(graph, OP_MULTIPLY, a, b);
    Term sum = products.terms[0];
    for (int i = 1; i < 3 && products.vector; i++)
        sum = GRAPH_APPLY(graph, OP_ADD, sum, products.terms[i]);
    return value_of_term(sum, products.traced);
}

Value value_length(Graph *graph, Value vector) {
    return VALUE_APPLY(graph, OP_SQRT, value_dot(graph, vector, vector));
}

Value value_normalize(Graph *graph, Value vector) {
    Value length = VALUE_APPLY(graph, OP_MAX, value_length(graph, vector), value_of_number(1e-30));
    Value scale = VALUE_APPLY(graph, OP_DIVIDE, value_of_number(1), length);
    return VALUE_APPLY(graph, OP_MULTIPLY, vector, scale);
}

static uintptr_t place_of_handle(lua_State *L, const Tracer *tracer, int index) {
    return (uintptr_t)lua_touserdata(L, index) - (tracer->trace << PLACE_BITS);
}

bool tracer_is_unknown(lua_State *L, const Tracer *tracer, int index) {
    if (!lua_islightuserdata(L, index)) return false;
    uintptr_t place = place_of_handle(L, tracer, index);
    return place >= tracer->values.count || !tracer->values.items[place].vector;
}

static Value read_handle(lua_State *L, int index) {
    const Tracer *tracer = tracer_of(L);
    uintptr_t place = place_of_handle(L, tracer, index);
    if (!tracer->tracing || place >= tracer->values.count)
        luaL_error(L, "this value was kept from an earlier frame's or draw's run of a formula: "
                      "work it out inside the formula each time");
    return tracer->values.items[place];
}

static bool test_single(lua_State *L, int index, Value *value) {
    int type = lua_type(L, index);
    const Value *vector = type == LUA_TUSERDATA ? luaL_testudata(L, index, VECTOR_TYPE) : NULL;
    if (type == LUA_TNUMBER) *value = value_of_number(lua_tonumber(L, index));
    if (type == LUA_TLIGHTUSERDATA) *value = read_handle(L, index);
    if (vector) *value = *vector;
    return type == LUA_TNUMBER || type == LUA_TLIGHTUSERDATA || vector;
}

bool value_test(lua_State *L, int index, Value *value) {
    if (!lua_istable(L, index)) return test_single(L, index, value);
    Value parts[3];
    for (int i = 0; i < 3; i++) {
        lua_rawgeti(L, index, i + 1);
        bool fits = test_single(L, -1, &parts[i]) && !parts[i].vector;
        lua_pop(L, 1);
        if (!fits) return false;
    }
    *value = value_join(parts[0], parts[1], parts[2]);
    return true;
}

Value value_check(lua_State *L, int index) {
    Value value = {0};
    luaL_argexpected(L, value_test(L, index, &value), index, "number, vector or {x, y, z}");
    return value;
}

Value value_check_number(lua_State *L, int index) {
    Value value = value_check(L, index);
    luaL_argcheck(L, !value.vector, index, "number expected, got a vector");
    return value;
}

Value value_check_vector(lua_State *L, int index) {
    Value value = value_check(L, index);
    luaL_argcheck(L, value.vector, index, "vector expected, got a number");
    return value;
}

int value_push(lua_State *L, Value value) {
    Tracer *tracer = tracer_of(L);
    Error error;
    if (!value.vector && !value.traced) {
        lua_pushnumber(L, value.terms[0].value);
    } else if (!tracer->tracing) {
        *(Value *)lua_newuserdatauv(L, sizeof value, 0) = value;
        luaL_setmetatable(L, VECTOR_TYPE);
    } else if (!program_check_size(&tracer->graph, &error)) {
        api_raise(L, &error);
    } else if (tracer->values.count == MOST_VALUES) {
        luaL_error(L, "the formula is too large: the limit is %d steps", MOST_VALUES);
    } else {
        uintptr_t handle = (tracer->trace << PLACE_BITS) + tracer->values.count;
        api_check_memory(L, array_push(&tracer->values, value));
        lua_pushlightuserdata(L, (void *)handle);
    }
    return 1;
}

static int arithmetic(lua_State *L) {
    Operation operation = (Operation)lua_tointeger(L, lua_upvalueindex(2));
    Value operands[3] = {0};
    for (int i = 0; i < 2; i++)
        if (!value_test(L, i + 1, &operands[i]))
            luaL_error(L,
                       "attempt to perform arithmetic on a %s value (it takes numbers, vectors "
                       "and {x, y, z})",
                       luaL_typename(L, i + 1));
    return value_push(L, value_apply(&tracer_of(L)->graph, operation, operands));
}

static int negate(lua_State *L) {
    Graph *graph = &tracer_of(L)->graph;
    return value_push(L, VALUE_APPLY(graph, OP_MULTIPLY, value_check(L, 1), value_of_number(-1)));
}

static int divide_and_floor(lua_State *L) {
    Graph *graph = &tracer_of(L)->graph;
    Value a = value_check(L, 1), b = value_check(L, 2);
    return value_push(L, VALUE_APPLY(graph, OP_FLOOR, VALUE_APPLY(graph, OP_DIVIDE, a, b)));
}

static int refuse_comparison(lua_State *L) {
    lua_Debug caller; // math.min may stand between this and the script's line
    int level = 1;
    while (lua_getstack(L, level, &caller) && lua_getinfo(L, "l", &caller) &&
           caller.currentline < 0)
        level++;
    luaL_where(L, level);
    lua_pushliteral(L,
                    "<, >, math.min and math.max cannot compare a vector or a value that differs "
                    "from pixel to pixel: use engine.light's step, select, min or max");
    lua_concat(L, 2);
    return lua_error(L);
}

static int component(lua_State *L) {
    static const char *const names[] = {"x", "y", "z", "r", "g", "b", NULL};
    Value value = value_check(L, 1);
    if (!value.vector) luaL_error(L, "attempt to index a number: only vectors have x, y and z");
    lua_Integer place = lua_type(L, 2) == LUA_TSTRING
                            ? names_find(L, lua_tostring(L, 2), names, "component") % 3 + 1
                            : lua_tointeger(L, 2);
    if (place < 1 || place > 3) return 0;
    return value_push(L, value_of_term(value.terms[place - 1], value.traced));
}

static int describe(lua_State *L) {
    Value value;
    if (lua_type(L, 1) == LUA_TUSERDATA && test_single(L, 1, &value))
        lua_pushfstring(L, "vec(%f, %f, %f)", value.terms[0].value, value.terms[1].value,
                        value.terms[2].value);
    else
        lua_pushliteral(L, "(a formula's value)");
    return 1;
}

// Fills the metatable on top. The tracer is below it.
static void set_metamethods(lua_State *L) {
    static const luaL_Reg functions[] = {{"__unm", negate},
                                         {"__idiv", divide_and_floor},
                                         {"__lt", refuse_comparison},
                                         {"__le", refuse_comparison},
                                         {"__index", component},
                                         {"__tostring", describe},
                                         {NULL, NULL}};
    static const char *const operators[] = {"__add", "__sub", "__mul", "__div", "__mod", "__pow"};
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, functions, 1);
    for (int i = 0; i < (int)COUNT_OF(operators); i++) {
        lua_pushvalue(L, -2);
        lua_pushinteger(L, OP_ADD + i);
        lua_pushcclosure(L, arithmetic, 2);
        lua_setfield(L, -2, operators[i]);
    }
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
}

static int free_tracer(lua_State *L) {
    Tracer *tracer = lua_touserdata(L, 1);
    graph_free(&tracer->graph);
    array_free(&tracer->values);
    return 0;
}

Tracer *tracer_push(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &tracer_key) != LUA_TNIL) return lua_touserdata(L, -1);
    lua_pop(L, 1);
    Tracer *tracer = api_push_finalized(L, sizeof *tracer, free_tracer);

    luaL_newmetatable(L, VECTOR_TYPE);
    set_metamethods(L);
    lua_pop(L, 1);

    lua_newtable(L);
    set_metamethods(L);
    lua_pushstring(L, TRACED_TYPE);
    lua_setfield(L, -2, "__name");
    lua_pushlightuserdata(L, NULL); // all light userdata share one metatable
    lua_insert(L, -2);
    lua_setmetatable(L, -2);
    lua_pop(L, 1);

    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &tracer_key);
    return tracer;
}

Tracer *tracer_get(lua_State *L) {
    Tracer *tracer = tracer_push(L);
    lua_pop(L, 1);
    return tracer;
}

int value_push_input(lua_State *L, int detail, bool vector) {
    Value value = {.vector = vector, .traced = true};
    for (int i = 0; i < 3; i++)
        value.terms[i] =
            graph_node(&tracer_of(L)->graph, OP_PLANE, detail + (vector ? i : 0), NULL);
    return value_push(L, value);
}

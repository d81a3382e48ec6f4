// `p`, the argument of a lighting formula. A field enters the graph when it is first read.
#include "api/core/names.h"
#include "api/formula/traced.h"

// The vectors come first.
static const char *const NAMES[] = {"color", "position", "normal",   "eye",     "view",
                                    "light", "depth",    "distance", "screenX", "screenY",
                                    "u",     "v",        "value",    "r",       "g",
                                    "b",     "x",        "y",        "z",       NULL};
enum { VECTOR_COUNT = INPUT_LIGHT / 3 };

static Term plane(Graph *graph, int number) {
    return graph_node(graph, OP_PLANE, number, NULL);
}

static Term ramp(Graph *graph, int number) {
    return graph_node(graph, OP_RAMP, number, NULL);
}

static Value ray(Graph *graph) {
    Value direction = {.vector = true};
    for (int axis = 0; axis < 3; axis++)
        direction.terms[axis] = ramp(graph, RAMP_RAY + axis);
    return direction;
}

static Term position(Graph *graph, int axis) {
    Term depth = plane(graph, PLANE_DISTANCE);
    Term offset = GRAPH_APPLY(graph, OP_MULTIPLY, depth, ramp(graph, RAMP_RAY + axis));
    return GRAPH_APPLY(graph, OP_ADD, ramp(graph, RAMP_ORIGIN + axis), offset);
}

static Term towards_eye(Graph *graph, int axis) {
    Term length = value_length(graph, ray(graph)).terms[0];
    Term scale = GRAPH_APPLY(graph, OP_DIVIDE, term_constant(-1), length);
    return GRAPH_APPLY(graph, OP_MULTIPLY, ramp(graph, RAMP_RAY + axis), scale);
}

static Term distance(Graph *graph) {
    Term length = value_length(graph, ray(graph)).terms[0];
    return GRAPH_APPLY(graph, OP_MULTIPLY, plane(graph, PLANE_DISTANCE), length);
}

static Term trace_input(Graph *graph, int input) {
    int axis = input % 3;
    switch (input < INPUT_LIGHT ? input - axis : input) {
    case INPUT_COLOR: return graph_channel(graph, graph_node(graph, OP_COLOR, 0, NULL), axis);
    case INPUT_POSITION: return position(graph, axis);
    case INPUT_NORMAL: return plane(graph, PLANE_NORMAL_X + axis);
    case INPUT_EYE: return ramp(graph, RAMP_ORIGIN + axis);
    case INPUT_VIEW: return towards_eye(graph, axis);
    case INPUT_LIGHT: return plane(graph, PLANE_LIGHT);
    case INPUT_DEPTH: return plane(graph, PLANE_DISTANCE);
    case INPUT_DISTANCE: return distance(graph);
    case INPUT_SCREEN_X: return ramp(graph, RAMP_COLUMN);
    case INPUT_SCREEN_Y: return ramp(graph, RAMP_ROW);
    case INPUT_U: return plane(graph, PLANE_U);
    case INPUT_V: return plane(graph, PLANE_V);
    default: return plane(graph, PLANE_VALUE);
    }
}

static Value read_input(Tracer *tracer, unsigned input) {
    const Probe *probe = tracer->probe;
    tracer->inputs_read |= 1U << input;
    return probe ? value_of_term(term_constant(probe->inputs[input]), probe->disguised)
                 : value_of_term(trace_input(&tracer->graph, input), true);
}

static int read_field(lua_State *L) {
    Tracer *tracer = tracer_of(L);
    if (!tracer->tracing)
        luaL_error(L, "p was kept from an earlier frame: it can be read only inside a formula");
    unsigned field = names_find(L, luaL_checkstring(L, 2), NAMES, "field of p");
    if (field >= VECTOR_COUNT) { // r, g, b, x, y and z wrap round to the first inputs
        unsigned input = (INPUT_LIGHT + field - VECTOR_COUNT) % INPUT_COUNT;
        return value_push(L, read_input(tracer, input));
    }
    Value parts[3];
    for (int axis = 0; axis < 3; axis++)
        parts[axis] = read_input(tracer, 3 * field + axis);
    return value_push(L, value_join(parts[0], parts[1], parts[2]));
}

static int refuse_change(lua_State *L) {
    return luaL_error(L, "p cannot be changed: use a local variable, and return the colour");
}

void tracer_push_pixel(lua_State *L) {
    static const luaL_Reg events[] = {
        {"__index", read_field}, {"__newindex", refuse_change}, {NULL, NULL}};
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, events) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newuserdatauv(L, 0, 0);
    lua_newtable(L);
    tracer_push(L);
    luaL_setfuncs(L, events, 1);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, events);
}

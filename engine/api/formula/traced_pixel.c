// `p`, the argument of a lighting formula.
#include "api/formula/traced_pixel.h"

// The vectors come first.
static const char *const NAMES[] = {
    "color",    "position", "normal",  "eye", "view", "anchor", "light",     "depth",
    "distance", "screenX",  "screenY", "u",   "v",    "value",  "billboard", "r",
    "g",        "b",        "x",       "y",   "z",    NULL};

typedef enum {
    INPUT_COLOR,
    INPUT_POSITION = INPUT_COLOR + 3,
    INPUT_NORMAL = INPUT_POSITION + 3,
    INPUT_EYE = INPUT_NORMAL + 3,
    INPUT_VIEW = INPUT_EYE + 3,
    INPUT_ANCHOR = INPUT_VIEW + 3,
    INPUT_LIGHT = INPUT_ANCHOR + 3,
    INPUT_DEPTH,
    INPUT_DISTANCE,
    INPUT_SCREEN_X,
    INPUT_SCREEN_Y,
    INPUT_U,
    INPUT_V,
    INPUT_VALUE,
    INPUT_BILLBOARD,
    INPUT_COUNT
} Input;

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
    case INPUT_ANCHOR: return ramp(graph, RAMP_ANCHOR + axis);
    case INPUT_BILLBOARD: return ramp(graph, RAMP_BILLBOARD);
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

static int push_field(lua_State *L, int field) {
    Graph *graph = &tracer_of(L)->graph;
    if (field >= VECTOR_COUNT) { // r, g, b, x, y and z wrap round to the first inputs
        int input = (INPUT_LIGHT + field - VECTOR_COUNT) % INPUT_COUNT;
        return value_push(L, value_of_term(trace_input(graph, input), true));
    }
    Value vector = {.vector = true, .traced = true};
    for (int axis = 0; axis < 3; axis++)
        vector.terms[axis] = trace_input(graph, 3 * field + axis);
    return value_push(L, vector);
}

const FormulaKind lighting_kind = {.name = "a lighting formula",
                                   .argument = "p",
                                   .field = "field of p",
                                   .returns = RETURNS_A_COLOR,
                                   .fields = NAMES,
                                   .push_field = push_field,
                                   .gives_color = true};

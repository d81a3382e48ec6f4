// The values that lighting formulas compute with: numbers and 3-vectors, plain or traced.
//
// While a formula runs, values are light userdata that hold the trace's number and a place in a
// list. So tracing allocates nothing, and a value from another trace is known for what it is.
// Outside a formula, a vector is an ordinary userdata that lasts.
#pragma once

#include "api/core/api.h"
#include "render/formula/expression.h"

typedef struct {
    Term terms[3]; // a number is the same term three times
    bool vector;
    bool traced; // it comes from the pixel, even if its terms have folded to constants
} Value;

// The numbers that `p` offers.
typedef enum {
    INPUT_COLOR,
    INPUT_POSITION = INPUT_COLOR + 3,
    INPUT_NORMAL = INPUT_POSITION + 3,
    INPUT_EYE = INPUT_NORMAL + 3,
    INPUT_VIEW = INPUT_EYE + 3,
    INPUT_LIGHT = INPUT_VIEW + 3,
    INPUT_DEPTH,
    INPUT_DISTANCE,
    INPUT_SCREEN_X,
    INPUT_SCREEN_Y,
    INPUT_U,
    INPUT_V,
    INPUT_VALUE,
    INPUT_COUNT
} Input;

// One pixel to run a formula on, in place of all.
typedef struct {
    double inputs[INPUT_COUNT];
    bool disguised; // as traced values
} Probe;

// One for each Lua state. It is the first upvalue of every function that handles values.
typedef struct {
    Graph graph;
    ARRAY(Value) values;
    uintptr_t trace; // counts up
    bool tracing;
    const Probe *probe;
    uint32_t inputs_read; // a bit for each Input
} Tracer;

static inline Tracer *tracer_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

// Makes the tracer on first use.
Tracer *tracer_push(lua_State *L);
// Runs the formula at stack index `formula`, and fills `color`. Returns as lua_pcall does.
int tracer_run(lua_State *L, Tracer *tracer, int formula, const Probe *probe, Term color[3]);
// Pushes the formula's argument, `p`.
void tracer_push_pixel(lua_State *L);
// Raises an error if the formula, which has just been traced, branches on `==`.
void tracer_check_equality(lua_State *L, Tracer *tracer, int formula);

static inline Value value_of_term(Term term, bool traced) {
    return (Value){{term, term, term}, false, traced};
}

static inline Value value_of_number(double number) {
    return value_of_term(term_constant(number), false);
}

// A number, a vector, or a list of three numbers. False if it is something else.
bool value_test(lua_State *L, int index, Value *value);
Value value_check(lua_State *L, int index);
Value value_check_number(lua_State *L, int index);
Value value_check_vector(lua_State *L, int index);
// Returns 1.
int value_push(lua_State *L, Value value);

// Component by component.
Value value_apply(Graph *graph, Operation operation, const Value *operands);
#define VALUE_APPLY(graph, operation, ...) value_apply(graph, operation, (Value[3]){__VA_ARGS__})
Value value_join(Value x, Value y, Value z);
Value value_dot(Graph *graph, Value a, Value b);
Value value_length(Graph *graph, Value vector);
Value value_normalize(Graph *graph, Value vector);

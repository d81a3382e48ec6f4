// The values that formulas compute with: numbers and 3-vectors, plain or traced.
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
    bool traced; // it comes from the argument, even if its terms have folded to constants
} Value;

// What a formula is run on, and what it gives.
typedef struct {
    const char *name;          // as "a lighting formula"
    const char *argument;      // as "p"
    const char *field;         // as "field of p"
    const char *returns;       // what it must return
    const char *const *fields; // of the argument; NULL ends them
    // Pushes a field, which enters the graph when it is first read. Returns 1.
    int (*push_field)(lua_State *L, int field);
    bool gives_color; // one number then stands for all three, and alpha may follow
} FormulaKind;

#define RETURNS_A_COLOR "a colour, a number, or r, g, b, and then alpha if wanted"

// One for each Lua state. It is the first upvalue of every function that handles values.
typedef struct {
    Graph graph;
    ARRAY(Value) values;
    uintptr_t trace;            // counts up
    const FormulaKind *tracing; // NULL outside a formula
    bool has_picture;           // p.image has been read
} Tracer;

static inline Tracer *tracer_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

// Makes the tracer on first use.
Tracer *tracer_push(lua_State *L);
Tracer *tracer_get(lua_State *L);
// Runs the function at stack index `formula`, which fills the graph, and raises its errors.
// `results` are three components, and alpha. Returns whether it gave that; if not, it is 1.
bool tracer_run(lua_State *L, const FormulaKind *kind, int formula, Term results[4]);
// Raises if a formula is running. `action` follows "a formula cannot".
void tracer_refuse(lua_State *L, const char *action);
// Whether the value at `index` stands for a number that is not known until the formula is run.
bool tracer_is_unknown(lua_State *L, const Tracer *tracer, int index);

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
// The same for an OP_PLANE with this detail, or for a vector of it and the next two.
int value_push_input(lua_State *L, int detail, bool vector);

// Component by component.
Value value_apply(Graph *graph, Operation operation, const Value *operands);
#define VALUE_APPLY(graph, operation, ...) value_apply(graph, operation, (Value[3]){__VA_ARGS__})
Value value_join(Value x, Value y, Value z);
Value value_dot(Graph *graph, Value a, Value b);
Value value_length(Graph *graph, Value vector);
Value value_normalize(Graph *graph, Value vector);

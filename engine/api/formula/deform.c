#include "api/formula/deform.h"

#include "api/core/object.h"
#include "api/formula/traced.h"

// The vectors come first.
static const char *const NAMES[] = {"position", "normal", "color", "x", "y", "z", "u",
                                    "v",        "r",      "g",     "b", "a", NULL};
static const DeformInput INPUTS[] = {
    DEFORM_POSITION,     DEFORM_NORMAL,       DEFORM_COLOR,     DEFORM_POSITION,
    DEFORM_POSITION + 1, DEFORM_POSITION + 2, DEFORM_U,         DEFORM_V,
    DEFORM_COLOR,        DEFORM_COLOR + 1,    DEFORM_COLOR + 2, DEFORM_COLOR + 3};
enum { VECTOR_COUNT = 3 };

static int push_field(lua_State *L, int field) {
    return value_push_input(L, INPUTS[field], field < VECTOR_COUNT);
}

static const FormulaKind deform_kind = {.name = "a deform formula",
                                        .argument = "v",
                                        .field = "field of v",
                                        .returns = "a position: a vector, or x, y, z",
                                        .fields = NAMES,
                                        .push_field = push_field};

Deform *api_push_deform(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (!lua_isfunction(L, index))
        luaL_error(L, "deform must be a function, not a %s", luaL_typename(L, index));
    void **slot = object_push_empty(L, &private_type);
    Term position[4];
    tracer_run(L, &deform_kind, index, position);
    Graph *graph = &tracer_get(L)->graph;
    Error error;
    Deform *deform = *slot = deform_compile(graph, position, &error);
    graph_clear(graph);
    if (!deform) api_raise(L, &error);
    if (program_samples(&deform->program, renderer_target(api_of(L)->renderer)))
        luaL_error(L, "the deform formula samples the canvas that is being drawn to");
    return deform;
}

#include "api/formula/falloff.h"

#include "api/core/object.h"
#include "api/formula/traced.h"
#include "scene/baking/bake_plan.h"
#include "scene/baking/digest.h"

// The vectors come first.
static const char *const NAMES[] = {"position", "normal", "distance", "x", "y", "z", NULL};
static const int INPUTS[] = {DEFORM_POSITION, DEFORM_NORMAL,       FALLOFF_DISTANCE,
                             DEFORM_POSITION, DEFORM_POSITION + 1, DEFORM_POSITION + 2};
enum { VECTOR_COUNT = 2 };

static int push_field(lua_State *L, int field) {
    return value_push_input(L, INPUTS[field], field < VECTOR_COUNT);
}

static const FormulaKind falloff_kind = {.name = "a falloff formula",
                                         .argument = "p",
                                         .field = "field of p",
                                         .returns = "a number, a colour, or r, g, b",
                                         .fields = NAMES,
                                         .push_field = push_field,
                                         .gives_color = true};

Deform *api_push_falloff(lua_State *L, int index, uint64_t *digest) {
    index = lua_absindex(L, index);
    void **slot = object_push_empty(L, &private_type);
    Term factors[4];
    if (tracer_run(L, &falloff_kind, index, factors))
        luaL_error(L, "%s must return %s, with no alpha", falloff_kind.name, falloff_kind.returns);
    Graph *graph = &tracer_get(L)->graph;
    if (graph->source_count) luaL_error(L, "%s cannot sample an image", falloff_kind.name);
    Error error;
    Deform *formula = *slot = deform_compile(graph, factors, &error);
    for (int i = 0; formula && i < 3; i++)
        *digest = digest_word(*digest, (uint64_t)graph_node_of(graph, factors[i]));
    *digest = digest_bytes(*digest, graph->nodes, graph->count * sizeof *graph->nodes);
    *digest = DIGEST_ARRAY(*digest, graph->entries);
    graph_clear(graph);
    if (!formula) api_raise(L, &error);
    return formula;
}

// graphics.applyEffect, and `p`, the argument of its formula.
#include "render/formula/effect.h"
#include "api/core/modules.h"
#include "api/formula/traced.h"
#include "api/graphics/image.h"

static const char *const NAMES[] = {"r", "g",     "b",      "a",     "screenX", "screenY", "u",
                                    "v", "width", "height", "color", "depth",   "image",   NULL};
enum {
    FIELD_CHANNEL,
    FIELD_SCREEN = FIELD_CHANNEL + 4,
    FIELD_PLACE = FIELD_SCREEN + 2,
    FIELD_SIZE = FIELD_PLACE + 2,
    FIELD_COLOR = FIELD_SIZE + 2,
    FIELD_DEPTH,
    FIELD_IMAGE
};

static Value channel(Graph *graph, int number) {
    return value_of_term(graph_channel(graph, graph_node(graph, OP_COLOR, 0, NULL), number), true);
}

// The picture is taken when it is first asked for, since that costs a pass.
static int push_picture(lua_State *L) {
    Tracer *tracer = tracer_of(L);
    Renderer *renderer = api_of(L)->renderer;
    if (!tracer->has_picture || !renderer_target(renderer)->previous)
        api_check_memory(L, effect_take_picture(renderer));
    tracer->has_picture = true;
    push_image(L, renderer_target(renderer)->previous);
    return 1;
}

static int push_field(lua_State *L, int field) {
    Graph *graph = &tracer_of(L)->graph;
    if (field == FIELD_IMAGE) return push_picture(L);
    if (field == FIELD_DEPTH)
        return value_push(L,
                          value_of_term(graph_node(graph, OP_PLANE, PLANE_DISTANCE, NULL), true));
    if (field == FIELD_COLOR) {
        Value red = channel(graph, 0), green = channel(graph, 1);
        return value_push(L, value_join(red, green, channel(graph, 2)));
    }
    if (field < FIELD_SCREEN) return value_push(L, channel(graph, field));

    const Image *target = renderer_target(api_of(L)->renderer);
    int axis = field % 2, size = axis ? target->height : target->width;
    if (field >= FIELD_SIZE) {
        lua_pushinteger(L, size);
        return 1;
    }
    Term place = graph_node(graph, OP_RAMP, RAMP_COLUMN + axis, NULL);
    if (field >= FIELD_PLACE)
        place = GRAPH_APPLY(graph, OP_DIVIDE, GRAPH_APPLY(graph, OP_ADD, place, term_constant(0.5)),
                            term_constant(size));
    return value_push(L, value_of_term(place, true));
}

static const FormulaKind effect_kind = {.name = "an effect",
                                        .argument = "p",
                                        .field = "field of p",
                                        .returns = RETURNS_A_COLOR,
                                        .fields = NAMES,
                                        .push_field = push_field,
                                        .gives_color = true};

static int apply_effect(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    Renderer *renderer = api_of(L)->renderer;
    if (renderer_target(renderer)->depth_only)
        luaL_error(L, "an effect cannot be applied to a canvas that holds only depth");
    Term color[4];
    bool gave_alpha = tracer_run(L, &effect_kind, 1, color);
    Graph *graph = &tracer_get(L)->graph;
    if (!gave_alpha) color[3] = channel(graph, 3).terms[0];
    Error error;
    bool succeeded = effect_apply(renderer, graph, color, &error);
    graph_clear(graph);
    if (!succeeded) api_raise(L, &error);
    return 0;
}

void api_open_effect(lua_State *L) {
    static const luaL_Reg functions[] = {{"applyEffect", apply_effect}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}

// engine.light. Each function is written once, on values: with plain numbers the graph folds it to
// its result, and with traced ones it records it.
#include "api/core/modules.h"
#include "api/formula/traced.h"
#include "api/graphics/image.h"
#include "render/core/target.h"

#define APPLY(operation, ...) VALUE_APPLY(&tracer_of(L)->graph, operation, __VA_ARGS__)

static Value saturate(lua_State *L, Value value) {
    return APPLY(OP_CLAMP, value, value_of_number(0), value_of_number(1));
}

// In this form a fog's share is worked out once for a column, and the colour's joins its factor.
static Value blend(lua_State *L, Value from, Value to, Value amount) {
    Value rest = APPLY(OP_SUBTRACT, value_of_number(1), amount);
    Value share = APPLY(OP_MULTIPLY, to, amount);
    return APPLY(OP_ADD, share, APPLY(OP_MULTIPLY, from, rest));
}

static Value optional_number(lua_State *L, int index, double fallback) {
    return lua_isnoneornil(L, index) ? value_of_number(fallback) : value_check_number(L, index);
}

// The operation is the second upvalue. min and max go on through any further arguments.
static int apply_operation(lua_State *L) {
    Operation operation = (Operation)lua_tointeger(L, lua_upvalueindex(2));
    Value operands[3] = {0};
    for (int i = 0; i < operand_count(operation); i++)
        operands[i] = value_check(L, i + 1);
    Value result = value_apply(&tracer_of(L)->graph, operation, operands);
    for (int i = 3; i <= lua_gettop(L) && (operation == OP_MIN || operation == OP_MAX); i++)
        result = APPLY(operation, result, value_check(L, i));
    return value_push(L, result);
}

// A vector, or up to three numbers.
static Value check_point(lua_State *L) {
    Value first = value_check(L, 1);
    return first.vector ? first
                        : value_join(first, optional_number(L, 2, 0), optional_number(L, 3, 0));
}

static int vec(lua_State *L) {
    if (lua_gettop(L) > 1) {
        Value x = value_check_number(L, 1), y = value_check_number(L, 2);
        return value_push(L, value_join(x, y, value_check_number(L, 3)));
    }
    Value value = value_check(L, 1);
    value.vector = true;
    return value_push(L, value);
}

static int clamp(lua_State *L) {
    Value value = value_check(L, 1);
    if (lua_gettop(L) == 1) return value_push(L, saturate(L, value));
    Value low = value_check(L, 2);
    return value_push(L, APPLY(OP_CLAMP, value, low, value_check(L, 3)));
}

static int choose(lua_State *L) {
    Value condition =
        lua_isboolean(L, 1) ? value_of_number(lua_toboolean(L, 1)) : value_check(L, 1);
    Value yes = value_check(L, 2);
    return value_push(L, APPLY(OP_SELECT, condition, yes, value_check(L, 3)));
}

static int mix(lua_State *L) {
    Value from = value_check(L, 1), to = value_check(L, 2);
    return value_push(L, blend(L, from, to, value_check(L, 3)));
}

static int smoothstep(lua_State *L) {
    Value low = value_check(L, 1), high = value_check(L, 2), value = value_check(L, 3);
    Value scale = APPLY(OP_DIVIDE, value_of_number(1), APPLY(OP_SUBTRACT, high, low));
    Value t = saturate(L, APPLY(OP_MULTIPLY, APPLY(OP_SUBTRACT, value, low), scale));
    Value rest = APPLY(OP_SUBTRACT, value_of_number(3), APPLY(OP_MULTIPLY, t, value_of_number(2)));
    return value_push(L, APPLY(OP_MULTIPLY, APPLY(OP_MULTIPLY, t, t), rest));
}

static int fract(lua_State *L) {
    Value value = value_check(L, 1);
    return value_push(L, APPLY(OP_SUBTRACT, value, APPLY(OP_FLOOR, value)));
}

static int ceiling(lua_State *L) {
    Value zero = value_of_number(0), opposite = APPLY(OP_SUBTRACT, zero, value_check(L, 1));
    return value_push(L, APPLY(OP_SUBTRACT, zero, APPLY(OP_FLOOR, opposite)));
}

static int round_to_nearest(lua_State *L) {
    return value_push(L, APPLY(OP_FLOOR, APPLY(OP_ADD, value_check(L, 1), value_of_number(0.5))));
}

static int sign(lua_State *L) {
    Value value = value_check(L, 1), zero = value_of_number(0);
    Value at_least_zero = APPLY(OP_STEP, zero, value);
    return value_push(L, APPLY(OP_SUBTRACT, at_least_zero, APPLY(OP_STEP, value, zero)));
}

static int tangent(lua_State *L) {
    Value angle = value_check(L, 1), sine = APPLY(OP_SIN, angle);
    return value_push(L, APPLY(OP_DIVIDE, sine, APPLY(OP_COS, angle)));
}

static int arc_tangent(lua_State *L) {
    Value y = value_check(L, 1);
    Value x = lua_isnoneornil(L, 2) ? value_of_number(1) : value_check(L, 2);
    return value_push(L, APPLY(OP_ATAN, y, x));
}

// In a right triangle whose longest side is 1.
static Value other_side(lua_State *L, Value side) {
    Value less = APPLY(OP_SUBTRACT, value_of_number(1), side);
    return APPLY(OP_SQRT, APPLY(OP_MULTIPLY, less, APPLY(OP_ADD, value_of_number(1), side)));
}

static int arc_sine(lua_State *L) {
    Value sine = value_check(L, 1);
    return value_push(L, APPLY(OP_ATAN, sine, other_side(L, sine)));
}

static int arc_cosine(lua_State *L) {
    Value cosine = value_check(L, 1);
    return value_push(L, APPLY(OP_ATAN, other_side(L, cosine), cosine));
}

static int reflect(lua_State *L) {
    Value ray = value_check_vector(L, 1), normal = value_check_vector(L, 2);
    Value along = value_dot(&tracer_of(L)->graph, ray, normal);
    Value twice = APPLY(OP_MULTIPLY, along, value_of_number(2));
    return value_push(L, APPLY(OP_SUBTRACT, ray, APPLY(OP_MULTIPLY, normal, twice)));
}

static int dot(lua_State *L) {
    Value a = value_check_vector(L, 1);
    return value_push(L, value_dot(&tracer_of(L)->graph, a, value_check_vector(L, 2)));
}

static Value rotate_components(Value vector) {
    return (Value){{vector.terms[1], vector.terms[2], vector.terms[0]}, true, vector.traced};
}

static int cross(lua_State *L) {
    Value a = value_check_vector(L, 1), b = value_check_vector(L, 2);
    Value first = APPLY(OP_MULTIPLY, a, rotate_components(b));
    Value second = APPLY(OP_MULTIPLY, rotate_components(a), b);
    return value_push(L, rotate_components(APPLY(OP_SUBTRACT, first, second)));
}

static int length(lua_State *L) {
    return value_push(L, value_length(&tracer_of(L)->graph, check_point(L)));
}

static int distance(lua_State *L) {
    Value a = value_check_vector(L, 1), b = value_check_vector(L, 2);
    return value_push(L, value_length(&tracer_of(L)->graph, APPLY(OP_SUBTRACT, a, b)));
}

static int normalize(lua_State *L) {
    return value_push(L, value_normalize(&tracer_of(L)->graph, check_point(L)));
}

static int noise(lua_State *L) {
    Value point = check_point(L);
    Term result = graph_apply(&tracer_of(L)->graph, OP_NOISE, point.terms);
    return value_push(L, value_of_term(result, point.traced));
}

static int check_list(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Unsigned count = lua_rawlen(L, 1);
    luaL_argcheck(L, count > 0, 1, "the list is empty");
    if (count > GRAPH_MAX_ENTRIES)
        luaL_error(L, "a list to look up in may have %d entries at most", GRAPH_MAX_ENTRIES);
    return (int)count;
}

static Value read_entry(lua_State *L, int place) {
    Value entry;
    lua_rawgeti(L, 1, place + 1);
    if (!value_test(L, -1, &entry) || entry.traced)
        luaL_error(L, "entry %d of the list must be a plain number or colour", place + 1);
    lua_pop(L, 1);
    return entry;
}

// Copies the list into the graph, a component at a time. Returns whether it holds vectors.
static bool copy_list(lua_State *L, Graph *graph, int count) {
    bool vector = read_entry(L, 0).vector;
    size_t start = graph->entries.count, components = vector ? 3 : 1;
    if (start + components * count > GRAPH_MAX_ENTRIES)
        luaL_error(L, "a formula's lists may hold %d numbers in all", GRAPH_MAX_ENTRIES);
    api_check_memory(L, array_reserve(&graph->entries, components * count));
    for (int place = 0; place < count; place++) {
        Value entry = read_entry(L, place);
        luaL_argcheck(L, entry.vector == vector, 1, "the list mixes numbers and colours");
        for (size_t i = 0; i < components; i++)
            graph->entries.items[start + i * count + place] = (float)entry.terms[i].value;
    }
    graph->entries.count += components * count;
    return vector;
}

// Replaces each of `places`, which count from 0, with the list's entry there.
static void look_up(lua_State *L, int count, Value *places, int place_count) {
    Graph *graph = &tracer_of(L)->graph;
    size_t start = graph->entries.count;
    bool plain = term_is_constant(places[0].terms[0]);
    bool vector = !plain && copy_list(L, graph, count);
    for (int i = 0; i < place_count; i++) {
        Value place = APPLY(OP_CLAMP, places[i], value_of_number(0), value_of_number(count - 1));
        places[i] = plain ? read_entry(L, (int)place.terms[0].value) : (Value){.vector = vector};
        places[i].traced = place.traced;
        for (size_t j = 0; !plain && j < 3; j++)
            places[i].terms[j] =
                graph_node(graph, OP_ENTRY, start + (vector ? j * count : 0), place.terms);
    }
}

static int lookup(lua_State *L) {
    int count = check_list(L);
    Value place = APPLY(OP_SUBTRACT, value_check_number(L, 2), value_of_number(1));
    look_up(L, count, &place, 1);
    return value_push(L, place);
}

static int gradient(lua_State *L) {
    int count = check_list(L);
    Value amount = saturate(L, value_check_number(L, 2));
    Value place = APPLY(OP_MULTIPLY, amount, value_of_number(count - 1));
    Value whole = APPLY(OP_FLOOR, place);
    Value ends[] = {whole, APPLY(OP_ADD, whole, value_of_number(1))};
    look_up(L, count, ends, 2);
    return value_push(L, blend(L, ends[0], ends[1], APPLY(OP_SUBTRACT, place, whole)));
}

// The image is the first argument, and `at` are the rest. Returns whether the results are traced.
static bool read_image(lua_State *L, Operation operation, Source source, const Value at[3],
                       Term *results) {
    Term operands[] = {at[0].terms[0], at[1].terms[0], at[2].terms[0]};
    bool is_now = true;
    for (int i = 0; i < 3; i++)
        is_now = is_now && term_is_constant(operands[i]);
    Renderer *renderer = api_of(L)->renderer;
    if (is_now && source.image == renderer_target(renderer))
        api_check_memory(L, renderer_flush(renderer));
    if (is_now && source.is_depth) api_check_memory(L, target_complete_depth(source.image));
    if (!graph_sample(&tracer_of(L)->graph, operation, source, operands, results))
        luaL_error(L, "a formula may sample %d images at most", GRAPH_MAX_SOURCES);
    return at[0].traced || at[1].traced || at[2].traced;
}

static int sample(lua_State *L) {
    Value u = value_check_number(L, 2);
    Value at[] = {u, optional_number(L, 3, 0), value_of_number(0)};
    Image *image = check_image(L, 1);
    luaL_argcheck(L, !image->depth_only, 1, "this canvas holds only depth: use sampleDepth");
    Term channels[4];
    bool traced = read_image(L, OP_TEXEL, (Source){image, image->sampler, false}, at, channels);
    value_push(L, (Value){{channels[0], channels[1], channels[2]}, true, traced});
    return 1 + value_push(L, value_of_term(channels[3], traced));
}

// The depth of p.image is the target's.
static int read_depth(lua_State *L, Operation operation) {
    Value at[3] = {[2] = value_of_number(0)};
    for (int i = 0; i < operand_count(operation); i++)
        at[i] = value_check_number(L, i + 2);
    Image *image = check_image(L, 1), *target = renderer_target(api_of(L)->renderer);
    if (image == target->previous)
        image = target;
    else if (image != api_of(L)->screen)
        object_check(L, 1, &canvas_type);
    luaL_argcheck(L, operation != OP_SHADOW || MIN(image->width, image->height) >= 3, 1,
                  "a shadow needs a canvas of at least 3x3 pixels");
    Source source = {image, {.wrap = {WRAP_CLAMP, WRAP_CLAMP}}, true};
    Term result;
    bool traced = read_image(L, operation, source, at, &result);
    return value_push(L, value_of_term(result, traced));
}

static int sample_depth(lua_State *L) {
    return read_depth(L, OP_DEPTH);
}

static int sample_shadow(lua_State *L) {
    return read_depth(L, OP_SHADOW);
}

void api_open_light(lua_State *L) {
    static const luaL_Reg functions[] = {{"vec", vec},
                                         {"clamp", clamp},
                                         {"select", choose},
                                         {"mix", mix},
                                         {"smoothstep", smoothstep},
                                         {"fract", fract},
                                         {"dot", dot},
                                         {"cross", cross},
                                         {"length", length},
                                         {"distance", distance},
                                         {"normalize", normalize},
                                         {"noise", noise},
                                         {"lookup", lookup},
                                         {"gradient", gradient},
                                         {"sample", sample},
                                         {"sampleDepth", sample_depth},
                                         {"sampleShadow", sample_shadow},
                                         {"ceil", ceiling},
                                         {"round", round_to_nearest},
                                         {"sign", sign},
                                         {"tan", tangent},
                                         {"atan", arc_tangent},
                                         {"asin", arc_sine},
                                         {"acos", arc_cosine},
                                         {"reflect", reflect},
                                         {NULL, NULL}};
    static const char *const operations[] = {
        [OP_ABS] = "abs", [OP_FLOOR] = "floor", [OP_SQRT] = "sqrt", [OP_EXP] = "exp",
        [OP_LOG] = "log", [OP_SIN] = "sin",     [OP_COS] = "cos",   [OP_POWER] = "pow",
        [OP_MIN] = "min", [OP_MAX] = "max",     [OP_STEP] = "step", [OP_EQUAL] = "equal"};
    api_push_module(L, "light");
    tracer_push(L);
    luaL_setfuncs(L, functions, 1);
    for (int operation = 0; operation < (int)COUNT_OF(operations); operation++) {
        if (!operations[operation]) continue;
        tracer_push(L);
        lua_pushinteger(L, operation);
        lua_pushcclosure(L, apply_operation, 2);
        lua_setfield(L, -2, operations[operation]);
    }
    lua_pop(L, 1);
}

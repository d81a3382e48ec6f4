// Catches `p.light == 1`, which Lua answers with false and without asking the value.
//
// The formula is run on a few likely pixels twice: with plain numbers, and with the same numbers
// disguised as traced values. Arithmetic gives the same bits both ways, so results that differ
// mean that it asked Lua about a value's identity.
#include "api/formula/traced.h"

#include <math.h>
#include <string.h>

enum { CONFIRMATIONS = 24, LARGEST_LIKELY_VALUE = 8 };

typedef struct {
    lua_State *L;
    Tracer *tracer;
    int formula;
    void *generator, *saved; // math.random's state, which is put back after each run
    size_t generator_size;
} Trial;

// Leaves two values on the stack.
static void save_generator(Trial *trial) {
    lua_State *L = trial->L;
    int top = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "math") == LUA_TTABLE && lua_getfield(L, -1, "random") &&
        lua_iscfunction(L, -1) && lua_getupvalue(L, -1, 1) && lua_type(L, -1) == LUA_TUSERDATA) {
        trial->generator = lua_touserdata(L, -1);
        trial->generator_size = lua_rawlen(L, -1);
    }
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + 1);
    trial->saved = api_push_scratch(L, trial->generator_size, 1);
    if (trial->generator) memcpy(trial->saved, trial->generator, trial->generator_size);
}

// A run that fails proves nothing: the formula may only be unfit for such a pixel.
static bool run(const Trial *trial, Probe probe, bool disguised, Term color[3]) {
    probe.disguised = disguised;
    int status = tracer_run(trial->L, trial->tracer, trial->formula, &probe, color);
    if (trial->generator) memcpy(trial->generator, trial->saved, trial->generator_size);
    if (status == LUA_ERRMEM) lua_error(trial->L);
    if (status != LUA_OK) lua_pop(trial->L, 1);
    return status == LUA_OK;
}

static bool same_color(const Term a[3], const Term b[3]) {
    for (int i = 0; i < 3; i++)
        if (a[i].value != b[i].value && !(isnan(a[i].value) && isnan(b[i].value))) return false;
    return true;
}

// The difference has to repeat, or a formula that reads a clock or counts would be refused.
static void try_pixel(const Trial *trial, const Probe *probe) {
    Term first[2][3], again[3];
    if (!run(trial, *probe, false, first[0]) || !run(trial, *probe, true, first[1]) ||
        same_color(first[0], first[1]))
        return;
    for (int i = 0; i < CONFIRMATIONS; i++) {
        int way = __builtin_parity(i + 1); // in no regular order, for one that takes turns
        if (!run(trial, *probe, way, again) || !same_color(first[way], again)) return;
    }
    lua_Debug formula;
    lua_pushvalue(trial->L, trial->formula);
    lua_getinfo(trial->L, ">S", &formula);
    lua_pushfstring(trial->L,
                    "%s:%d: this lighting formula uses ==, ~= or a table key on a value that "
                    "differs from pixel to pixel: use engine.light's equal, select or lookup",
                    formula.short_src, formula.linedefined);
    lua_error(trial->L);
}

void tracer_check_equality(lua_State *L, Tracer *tracer, int formula) {
    Trial trial = {.L = L, .tracer = tracer, .formula = lua_absindex(L, formula)};
    uint32_t inputs_read = tracer->inputs_read;
    save_generator(&trial);
    Probe ordinary, ones;
    for (int input = 0; input < INPUT_COUNT; input++) {
        ordinary.inputs[input] = 0.31 + 0.023 * input;
        ones.inputs[input] = 1;
    }
    try_pixel(&trial, &ones);
    for (int input = 0; input < INPUT_COUNT; input++) {
        if (!(inputs_read >> input & 1)) continue;
        int lowest = input >= INPUT_NORMAL && input < INPUT_EYE ? -1 : 0;
        int highest = input == INPUT_VALUE ? LARGEST_LIKELY_VALUE : 1;
        for (int value = lowest; value <= highest; value++) {
            Probe probe = ordinary;
            probe.inputs[input] = value;
            try_pixel(&trial, &probe);
        }
    }
    lua_pop(L, 2);
}

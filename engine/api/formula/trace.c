// Runs a formula once, on an argument whose fields are stand-ins, and reads what it returns.
#include "api/core/names.h"
#include "api/formula/guard.h"
#include "api/formula/traced.h"

#include <string.h>

static int read_field(lua_State *L) {
    const FormulaKind *kind = lua_touserdata(L, lua_upvalueindex(2));
    if (tracer_of(L)->tracing != kind)
        luaL_error(L, "%s was kept from an earlier frame: it can be read only inside its formula",
                   kind->argument);
    return kind->push_field(L, names_find(L, luaL_checkstring(L, 2), kind->fields, kind->field));
}

static int refuse_change(lua_State *L) {
    const FormulaKind *kind = lua_touserdata(L, lua_upvalueindex(2));
    return luaL_error(L, "%s cannot be changed: use a local variable, and return the result",
                      kind->argument);
}

static void push_argument(lua_State *L, const FormulaKind *kind) {
    static const luaL_Reg events[] = {
        {"__index", read_field}, {"__newindex", refuse_change}, {NULL, NULL}};
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, kind) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newuserdatauv(L, 0, 0);
    lua_newtable(L);
    tracer_push(L);
    lua_pushlightuserdata(L, (void *)kind);
    luaL_setfuncs(L, events, 2);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, kind);
}

static bool read_number(lua_State *L, int index, Term *term) {
    Value value;
    if (!value_test(L, index, &value) || value.vector) return false;
    *term = value.terms[0];
    return true;
}

typedef struct {
    Term terms[4];
    bool has_alpha;
} Results;

static bool read_results(lua_State *L, const FormulaKind *kind, int first, Results *results) {
    Value value;
    if (!value_test(L, first, &value)) return false;
    Term *terms = results->terms;
    memcpy(terms, value.terms, sizeof value.terms);
    bool is_three = !value.vector && lua_gettop(L) >= first + 2;
    if (is_three && !(read_number(L, first + 1, &terms[1]) && read_number(L, first + 2, &terms[2])))
        return false;
    if (!kind->gives_color) return is_three || value.vector;
    int alpha = first + (is_three ? 3 : 1);
    results->has_alpha = !lua_isnoneornil(L, alpha);
    return !results->has_alpha || read_number(L, alpha, &terms[3]);
}

// Takes the formula and where to put its results.
static int call_formula(lua_State *L) {
    const FormulaKind *kind = tracer_of(L)->tracing;
    lua_pushvalue(L, 1);
    push_argument(L, kind);
    lua_call(L, 1, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (read_results(L, kind, 3, lua_touserdata(L, 2))) return 0;
    lua_Debug formula;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">S", &formula);
    return luaL_error(L, "%s:%d: %s must return %s", formula.short_src, formula.linedefined,
                      kind->name, kind->returns);
}

void tracer_refuse(lua_State *L, const char *action) {
    const FormulaKind *kind = tracer_get(L)->tracing;
    if (kind) luaL_error(L, "%s cannot %s", kind->name, action);
}

bool tracer_run(lua_State *L, const FormulaKind *kind, int formula, Term results[4]) {
    static const char caller_key;
    formula = lua_absindex(L, formula);
    tracer_refuse(L, "run another formula");
    Tracer *tracer = tracer_get(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &caller_key) == LUA_TNIL) {
        lua_pop(L, 1);
        tracer_push(L);
        lua_pushcclosure(L, call_formula, 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &caller_key);
    }
    lua_pushvalue(L, formula);
    Results given = {.terms[3] = term_constant(1)};
    lua_pushlightuserdata(L, &given);
    graph_clear(&tracer->graph);
    tracer->values.count = 0;
    tracer->trace++;
    tracer->has_picture = false;
    tracer->tracing = kind;
    int status = guarded_call(L, 2);
    tracer->tracing = NULL;
    if (status != LUA_OK) lua_error(L);
    memcpy(results, given.terms, sizeof given.terms);
    return given.has_alpha;
}

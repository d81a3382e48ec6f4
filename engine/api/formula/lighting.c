// graphics.setLighting. The function is traced anew for each frame, so that it sees the present
// values of its variables.
#include "api/formula/lighting.h"

#include "api/core/modules.h"
#include "api/formula/traced_pixel.h"
#include "render/formula/shader.h"

// Its user values are the function, and a weak set of the functions that have been checked.
typedef struct Lighting {
    Tracer *tracer;
    bool enabled, traced;
    uint64_t frame; // when it was traced
    Shader *shader; // the renderer's formula, which holds the reference
    uint64_t recent_code[64];
} Lighting;

enum { FUNCTION = 1, CHECKED };
static const char lighting_key;

static void use_shader(lua_State *L, Lighting *lighting, Shader *shader) {
    renderer_set_formula(api_of(L)->renderer, shader ? &shader->base : NULL);
    shared_release(shader);
    lighting->shader = shader;
}

// `return L.sample(...)` means the colour. That it is followed by an alpha is an accident, and the
// colour has been multiplied by it already.
static bool is_bare_sample(const Graph *graph, const Term color[4]) {
    for (int i = 0; i < 4; i++) {
        if (term_is_constant(color[i])) return false;
        Node node = graph->nodes[color[i].node];
        if (node.operation != OP_CHANNEL ||
            node.operands[0] != graph->nodes[color[0].node].operands[0])
            return false;
    }
    return true;
}

static Shader *compile(lua_State *L, Tracer *tracer, int formula) {
    Term color[4];
    tracer_run(L, &lighting_kind, formula, color);
    if (is_bare_sample(&tracer->graph, color)) color[3] = term_constant(1);
    Shader *shader;
    Error error;
    if (!shader_compile(&tracer->graph, color, &shader, &error)) api_raise(L, &error);
    graph_clear(&tracer->graph);
    return shader;
}

static void hold_images(lua_State *L, const Program *program) {
    Renderer *renderer = api_of(L)->renderer;
    if (program_samples(program, renderer_target(renderer)))
        luaL_error(L, "the lighting formula samples the canvas that is being drawn to");
    api_check_memory(L, program_hold_images(program, renderer));
}

static int get_lighting(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &lighting_key);
    lua_getiuservalue(L, -1, FUNCTION);
    lua_remove(L, -2);
    return 1;
}

void api_prepare_lighting(lua_State *L) {
    const Api *api = api_of(L);
    Lighting *lighting = api->lighting;
    if (lighting->tracer->tracing) tracer_refuse(L, "draw in 3D");
    if (renderer_target(api->renderer)->depth_only) { // there is no colour to light
        use_shader(L, lighting, NULL);
        lighting->traced = false;
    } else if (lighting->enabled && !(lighting->traced && lighting->frame == api->frame)) {
        get_lighting(L);
        use_shader(L, lighting, compile(L, lighting->tracer, -1));
        lighting->traced = true;
        lighting->frame = api->frame;
        lua_pop(L, 1);
    }
    if (lighting->shader) hold_images(L, &lighting->shader->program);
}

static int hash_code(lua_State *L, const void *bytes, size_t size, void *hash) {
    (void)L;
    for (size_t i = 0; i < size; i++)
        *(uint64_t *)hash = (*(uint64_t *)hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3;
    return 0;
}

// A function written inside engine.draw is a new one in each frame. Its code is checked once.
static void check_formula(lua_State *L, Lighting *lighting) {
    const size_t slots = COUNT_OF(lighting->recent_code);
    uint64_t code = 0xCBF29CE484222325;
    lua_pushvalue(L, 1);
    lua_dump(L, hash_code, &code, true);
    lua_pop(L, 1);
    code += api_of(L)->frame;
    if (lighting->recent_code[(code - 1) % slots] != code - 1)
        shared_release(compile(L, lighting->tracer, 1));
    lighting->recent_code[code % slots] = code;
}

static int set_lighting(lua_State *L) {
    bool enabled = !lua_isnoneornil(L, 1);
    if (enabled) luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &lighting_key);
    Lighting *lighting = lua_touserdata(L, 2);
    tracer_refuse(L, "set the lighting");
    lua_getiuservalue(L, 2, CHECKED);
    lua_pushvalue(L, 1);
    if (enabled && lua_rawget(L, 3) == LUA_TNIL) {
        check_formula(L, lighting);
        lua_pushvalue(L, 1);
        lua_pushboolean(L, true);
        lua_rawset(L, 3);
    }
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, 2, FUNCTION);
    lighting->enabled = enabled;
    lighting->traced = false;
    use_shader(L, lighting, NULL);
    return 0;
}

void api_open_lighting(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"setLighting", set_lighting}, {"getLighting", get_lighting}, {NULL, NULL}};
    Tracer *tracer = tracer_get(L);
    Lighting *lighting = api_of(L)->lighting = lua_newuserdatauv(L, sizeof *lighting, 2);
    *lighting = (Lighting){.tracer = tracer};
    api_push_weak_table(L, "k");
    lua_setiuservalue(L, -2, CHECKED);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &lighting_key);
    api_register(L, "graphics", functions);
}

// Making, running and drawing particle systems.
#include "api/sprite/particles.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/formula/lighting.h"
#include "api/graphics/graphics_state.h"
#include "api/graphics/image.h"

enum { DEFAULT_CAPACITY = 1000 };

// A count is often worked out, so it need not be whole.
static size_t check_capacity(lua_State *L, int index) {
    double capacity = check_number(L, index);
    if (!(capacity >= 1 && capacity <= PARTICLES_MAX))
        luaL_argerror(L, index,
                      lua_pushfstring(L, "a system holds 1 to %d particles", PARTICLES_MAX));
    return (size_t)capacity;
}

// `slot` is an empty handle's.
static ParticleSystem *fill_handle(lua_State *L, void **slot, Image *image, int dimensions,
                                   size_t capacity) {
    *slot = particles_create(image, dimensions, capacity, ++api_of(L)->graphics->particle_seed);
    api_check_memory(L, *slot);
    return *slot;
}

static void report_size(lua_State *L, size_t capacity) {
    object_report_size(L, sizeof(ParticleSystem) + capacity * PARTICLE_PROPERTIES * sizeof(float));
}

static int new_system(lua_State *L, int dimensions) {
    size_t capacity = lua_isnoneornil(L, 2) ? DEFAULT_CAPACITY : check_capacity(L, 2);
    check_image(L, 1);
    void **slot = object_push_empty(L, &particles_type);
    fill_handle(L, slot, check_image(L, 1), dimensions, capacity);
    report_size(L, capacity);
    return 1;
}

static int new_2d(lua_State *L) {
    return new_system(L, 2);
}

static int new_3d(lua_State *L) {
    return new_system(L, 3);
}

static int clone(lua_State *L) {
    check_particles(L);
    void **slot = object_push_empty(L, &particles_type);
    const ParticleSystem *system = check_particles(L);
    ParticleSystem *copy =
        fill_handle(L, slot, system->image, system->emitter.dimensions, system->capacity);
    copy->emitter = system->emitter;
    copy->look = system->look;
    copy->state = system->state;
    for (int axis = 0; axis < 3; axis++)
        copy->last_position[axis] = system->last_position[axis];
    report_size(L, copy->capacity);
    return 1;
}

static int set_buffer_size(lua_State *L) {
    ParticleSystem *system = check_particles(L);
    api_check_memory(L, particles_resize(system, check_capacity(L, 2)));
    return 0;
}

static int get_buffer_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_particles(L)->capacity);
    return 1;
}

static int get_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_particles(L)->count);
    return 1;
}

static int set_seed(lua_State *L) {
    check_particles(L)->random = (uint64_t)luaL_checkinteger(L, 2);
    return 0;
}

static int emit(lua_State *L) {
    double count = check_number(L, 2);
    luaL_argcheck(L, count >= 0, 2, "must be 0 or more");
    particles_emit(check_particles(L), (size_t)MIN(count, PARTICLES_MAX));
    return 0;
}

static int update(lua_State *L) {
    double seconds = check_finite(L, 2);
    luaL_argcheck(L, seconds >= 0, 2, "must be 0 or more");
    particles_update(check_particles(L), MIN(seconds, 1e30));
    return 0;
}

static int start(lua_State *L) {
    check_particles(L)->state = EMITTER_ACTIVE;
    return 0;
}

static int pause_emitter(lua_State *L) {
    ParticleSystem *system = check_particles(L);
    if (system->state == EMITTER_ACTIVE) system->state = EMITTER_PAUSED;
    return 0;
}

static int stop(lua_State *L) {
    particles_stop(check_particles(L));
    return 0;
}

static int reset(lua_State *L) {
    particles_reset(check_particles(L));
    return 0;
}

static int is_in_state(lua_State *L, EmitterState state) {
    lua_pushboolean(L, check_particles(L)->state == state);
    return 1;
}

static int is_active(lua_State *L) {
    return is_in_state(L, EMITTER_ACTIVE);
}

static int is_paused(lua_State *L) {
    return is_in_state(L, EMITTER_PAUSED);
}

static int is_stopped(lua_State *L) {
    return is_in_state(L, EMITTER_STOPPED);
}

void particles_draw_placed(lua_State *L, const Transform *placement) {
    const ParticleSystem *system = check_particles(L);
    luaL_argcheck(L, system->emitter.dimensions == 2, 1, "a 3D system is drawn by system:draw()");
    check_not_target(L, system->image);
    const Api *api = api_of(L);
    Transform whole = transform_compose(&api->graphics->transform, placement);
    api_check_memory(L, particles_draw_2d(system, api->renderer, &whole, graphics_paint(api)));
}

static int draw_3d(lua_State *L) {
    double origin[3];
    for (int axis = 0; axis < 3; axis++)
        origin[axis] = optional_finite(L, 2 + axis, 0);
    float light = (float)optional_number(L, 5, 1), value = (float)optional_number(L, 6, 0);
    api_prepare_lighting(L);
    const ParticleSystem *system = check_particles(L);
    if (system->emitter.dimensions != 3)
        return luaL_error(L, "a 2D system is drawn by graphics.draw(system); "
                             "newParticleSystem3D makes one for the 3D scene");
    check_not_target(L, system->image);
    const Api *api = api_of(L);
    api_check_memory(L, particles_draw_3d(system, api->renderer, origin, api->color, light, value));
    return 0;
}

static const luaL_Reg METHODS[] = {
    {"clone", clone},
    {"setBufferSize", set_buffer_size},
    {"getBufferSize", get_buffer_size},
    {"getCount", get_count},
    {"setSeed", set_seed},
    {"emit", emit},
    {"update", update},
    {"start", start},
    {"pause", pause_emitter},
    {"stop", stop},
    {"reset", reset},
    {"isActive", is_active},
    {"isPaused", is_paused},
    {"isStopped", is_stopped},
    {"draw", draw_3d},
    {NULL, NULL},
};
const ObjectType particles_type = {"ParticleSystem", METHODS, NULL};

void api_open_particles(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"newParticleSystem", new_2d}, {"newParticleSystem3D", new_3d}, {NULL, NULL}};
    api_register(L, "graphics", functions);
}

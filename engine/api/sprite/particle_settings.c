// A particle system's setters and getters. A vector has as many numbers as the system has
// dimensions. A setter that fails changes nothing.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/graphics/image.h"
#include "api/graphics/quad.h"
#include "api/sprite/particles.h"

#include <string.h>

// It stands for math.huge, and fits a float.
static const double LARGEST = 1e30;

static const char *const AREA_NAMES[] = {"none",          "uniform",         "normal", "ellipse",
                                         "borderellipse", "borderrectangle", NULL};
static const char *const INSERT_NAMES[] = {"top", "bottom", "random", NULL};

static Emitter *check_emitter(lua_State *L) {
    return &check_particles(L)->emitter;
}

static ParticleLook *check_look(lua_State *L) {
    return &check_particles(L)->look;
}

static double check_amount(lua_State *L, int index, double least, double most) {
    double number = check_number(L, index);
    luaL_argcheck(L, !isnan(number), index, "must be a number, not NaN");
    number = CLAMP(number, -LARGEST, LARGEST);
    luaL_argcheck(L, number >= least && number <= most, index,
                  most < LARGEST ? "must be from 0 to 1" : "must be 0 or more");
    return number;
}

static double check_any(lua_State *L, int index) {
    return check_amount(L, index, -LARGEST, LARGEST);
}

// The second number is the first unless it is given.
static int set_range(lua_State *L, double range[2], double least) {
    double first = check_amount(L, 2, least, LARGEST);
    range[1] = lua_isnoneornil(L, 3) ? first : check_amount(L, 3, least, LARGEST);
    range[0] = first;
    return 0;
}

#define RANGE_SETTING(member, least)                                                               \
    static int set_##member(lua_State *L) {                                                        \
        return set_range(L, check_emitter(L)->member, least);                                      \
    }                                                                                              \
    static int get_##member(lua_State *L) {                                                        \
        return push_numbers(L, check_emitter(L)->member, 2);                                       \
    }

#define NUMBER_SETTING(member, least, most)                                                        \
    static int set_##member(lua_State *L) {                                                        \
        check_emitter(L)->member = check_amount(L, 2, least, most);                                \
        return 0;                                                                                  \
    }                                                                                              \
    static int get_##member(lua_State *L) {                                                        \
        return push_numbers(L, &check_emitter(L)->member, 1);                                      \
    }

RANGE_SETTING(lifetime, 0)
RANGE_SETTING(speed, -LARGEST)
RANGE_SETTING(radial, -LARGEST)
RANGE_SETTING(tangential, -LARGEST)
RANGE_SETTING(damping, -LARGEST)
RANGE_SETTING(rotation, -LARGEST)
RANGE_SETTING(spin, -LARGEST)
NUMBER_SETTING(rate, 0, LARGEST)
NUMBER_SETTING(spread, -LARGEST, LARGEST)
NUMBER_SETTING(spin_variation, -LARGEST, LARGEST)
NUMBER_SETTING(size_variation, 0, 1)

static int set_duration(lua_State *L) {
    ParticleSystem *system = check_particles(L);
    system->emitter.duration = check_any(L, 2);
    system->elapsed = 0;
    return 0;
}

static int get_duration(lua_State *L) {
    return push_numbers(L, &check_emitter(L)->duration, 1);
}

// Fills all three numbers. With a `fallback`, those that are left out come from it.
static void check_vector(lua_State *L, int index, const double *fallback, double vector[3]) {
    double given[3] = {0};
    for (int axis = 0; axis < check_emitter(L)->dimensions; axis++)
        given[axis] = fallback && lua_isnoneornil(L, index + axis) ? fallback[axis]
                                                                   : check_any(L, index + axis);
    memcpy(vector, given, sizeof given);
}

static int push_vector(lua_State *L, const double vector[3]) {
    return push_numbers(L, vector, check_emitter(L)->dimensions);
}

static void refuse_3d_arguments(lua_State *L, int first) {
    luaL_argcheck(L, check_emitter(L)->dimensions == 3 || lua_isnoneornil(L, first), first,
                  "too many numbers for a 2D system: see newParticleSystem3D");
}

static int move_to(lua_State *L) {
    refuse_3d_arguments(L, 4);
    check_vector(L, 2, NULL, check_emitter(L)->position);
    return 0;
}

static int set_position(lua_State *L) {
    move_to(L);
    ParticleSystem *system = check_particles(L);
    memcpy(system->last_position, system->emitter.position, sizeof system->last_position);
    return 0;
}

static int get_position(lua_State *L) {
    return push_vector(L, check_emitter(L)->position);
}

static int set_direction(lua_State *L) {
    Emitter *emitter = check_emitter(L);
    if (emitter->dimensions == 2) {
        refuse_3d_arguments(L, 3);
        emitter->direction[0] = check_any(L, 2);
        return 0;
    }
    double given[3];
    check_vector(L, 2, NULL, given);
    double length = hypot(hypot(given[0], given[1]), given[2]);
    luaL_argcheck(L, length > 0, 2, "the direction has no length");
    for (int axis = 0; axis < 3; axis++)
        emitter->direction[axis] = given[axis] / length;
    return 0;
}

static int get_direction(lua_State *L) {
    const Emitter *emitter = check_emitter(L);
    return push_numbers(L, emitter->direction, emitter->dimensions == 2 ? 1 : 3);
}

static int set_acceleration(lua_State *L) {
    Emitter *emitter = check_emitter(L);
    double least[3];
    refuse_3d_arguments(L, 6);
    check_vector(L, 2, NULL, least);
    check_vector(L, 2 + emitter->dimensions, least, emitter->acceleration[1]);
    memcpy(emitter->acceleration[0], least, sizeof least);
    return 0;
}

static int get_acceleration(lua_State *L) {
    const Emitter *emitter = check_emitter(L);
    int count = push_vector(L, emitter->acceleration[0]);
    return count + push_vector(L, emitter->acceleration[1]);
}

static int set_area(lua_State *L) {
    Emitter changed = *check_emitter(L);
    int rest = 3 + changed.dimensions;
    changed.area_shape = (AreaShape)check_choice(L, 2, AREA_NAMES, AREA_NONE);
    check_vector(L, 3, changed.area_shape == AREA_NONE ? (double[3]){0} : NULL, changed.area);
    for (int axis = 0; axis < changed.dimensions; axis++)
        luaL_argcheck(L, changed.area[axis] >= 0, 3 + axis, "must be 0 or more");
    changed.area_angle = optional_finite(L, rest, 0);
    changed.outward = !lua_isnoneornil(L, rest + 1) && check_boolean(L, rest + 1);
    *check_emitter(L) = changed;
    return 0;
}

static int get_area(lua_State *L) {
    Emitter emitter = *check_emitter(L);
    lua_pushstring(L, AREA_NAMES[emitter.area_shape]);
    push_numbers(L, emitter.area, emitter.dimensions);
    lua_pushnumber(L, emitter.area_angle);
    lua_pushboolean(L, emitter.outward);
    return emitter.dimensions + 3;
}

static int set_insert_mode(lua_State *L) {
    InsertMode mode = (InsertMode)check_choice(L, 2, INSERT_NAMES, -1);
    check_emitter(L)->insert_mode = mode;
    return 0;
}

static int get_insert_mode(lua_State *L) {
    lua_pushstring(L, INSERT_NAMES[check_emitter(L)->insert_mode]);
    return 1;
}

static void check_stage_count(lua_State *L, int count, const char *what) {
    if (count < 1 || count > PARTICLE_MAX_STAGES)
        luaL_error(L, "a particle takes 1 to %d %s, not %d", PARTICLE_MAX_STAGES, what, count);
}

static int set_sizes(lua_State *L) {
    ParticleLook *look = check_look(L);
    double sizes[PARTICLE_MAX_STAGES] = {0};
    int count = lua_gettop(L) - 1;
    check_stage_count(L, count, "sizes");
    for (int i = 0; i < count; i++)
        sizes[i] = check_any(L, 2 + i);
    memcpy(look->sizes, sizes, sizeof sizes);
    look->size_count = count;
    return 0;
}

static int get_sizes(lua_State *L) {
    const ParticleLook *look = check_look(L);
    return push_numbers(L, look->sizes, look->size_count);
}

static int set_colors(lua_State *L) {
    double colors[PARTICLE_MAX_STAGES][4] = {0};
    int given = lua_gettop(L) - 1, step = lua_istable(L, 2) ? 1 : 4;
    if (given != 3 && given % step) luaL_error(L, "each colour needs a red, green, blue and alpha");
    int count = (given + step - 1) / step;
    check_stage_count(L, count, "colours");
    for (int i = 0; i < count; i++) {
        if (step == 1) luaL_checktype(L, 2 + i, LUA_TTABLE);
        check_channels(L, 2 + i * step, colors[i]);
        for (int channel = 0; channel < 4; channel++)
            colors[i][channel] = CLAMP(colors[i][channel], 0, 1);
    }
    ParticleLook *look = check_look(L);
    memcpy(look->colors, colors, sizeof colors);
    look->color_count = count;
    return 0;
}

static int get_colors(lua_State *L) {
    ParticleLook look = *check_look(L);
    for (int i = 0; i < look.color_count; i++)
        push_number_list(L, look.colors[i], 4);
    return look.color_count;
}

static int set_quads(lua_State *L) {
    ParticleLook *look = check_look(L);
    Rect frames[PARTICLE_MAX_FRAMES];
    bool listed = lua_istable(L, 2);
    size_t count = listed ? lua_rawlen(L, 2) : (size_t)lua_gettop(L) - 1;
    if (count > PARTICLE_MAX_FRAMES)
        return luaL_error(L, "a particle takes at most %d quads", PARTICLE_MAX_FRAMES);
    for (int i = 0; i < (int)count; i++) {
        if (listed) lua_rawgeti(L, 2, i + 1);
        const Quad *quad = object_test(L, listed ? -1 : 2 + i, &quad_type);
        if (!quad) return luaL_error(L, "item %d is not a Quad", i + 1);
        frames[i] = quad->rect;
        if (listed) lua_pop(L, 1);
    }
    memcpy(look->frames, frames, count * sizeof *frames);
    look->frame_count = (int)count;
    return 0;
}

static int get_quads(lua_State *L) {
    ParticleLook look = *check_look(L);
    lua_createtable(L, look.frame_count, 0);
    for (int i = 0; i < look.frame_count; i++) {
        push_quad(L, look.frames[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int set_offset(lua_State *L) {
    ParticleLook *look = check_look(L);
    const double offset[] = {check_any(L, 2), check_any(L, 3)};
    memcpy(look->offset, offset, sizeof offset);
    look->has_offset = true;
    return 0;
}

static int get_offset(lua_State *L) {
    Point offset = particles_offset(check_particles(L));
    return push_numbers(L, (double[]){offset.x, offset.y}, 2);
}

static int set_relative_rotation(lua_State *L) {
    check_look(L)->faces_motion = check_boolean(L, 2);
    return 0;
}

static int has_relative_rotation(lua_State *L) {
    lua_pushboolean(L, check_look(L)->faces_motion);
    return 1;
}

static int set_texture(lua_State *L) {
    ParticleSystem *system = check_particles(L);
    Image *image = shared_retain(check_image(L, 2));
    shared_release(system->image);
    system->image = image;
    return 0;
}

static int get_texture(lua_State *L) {
    push_image(L, check_particles(L)->image);
    return 1;
}

// clang-format off
#define SETTING(name, member) {"set" name, set_##member}, {"get" name, get_##member}
// clang-format on

static const luaL_Reg METHODS[] = {
    SETTING("ParticleLifetime", lifetime),
    SETTING("Speed", speed),
    SETTING("RadialAcceleration", radial),
    SETTING("TangentialAcceleration", tangential),
    SETTING("LinearDamping", damping),
    SETTING("Rotation", rotation),
    SETTING("Spin", spin),
    SETTING("EmissionRate", rate),
    SETTING("Spread", spread),
    SETTING("SpinVariation", spin_variation),
    SETTING("SizeVariation", size_variation),
    SETTING("EmitterLifetime", duration),
    SETTING("Position", position),
    SETTING("Direction", direction),
    SETTING("LinearAcceleration", acceleration),
    SETTING("EmissionArea", area),
    SETTING("InsertMode", insert_mode),
    SETTING("Sizes", sizes),
    SETTING("Colors", colors),
    SETTING("Quads", quads),
    SETTING("Offset", offset),
    SETTING("Texture", texture),
    {"moveTo", move_to},
    {"setRelativeRotation", set_relative_rotation},
    {"hasRelativeRotation", has_relative_rotation},
    {NULL, NULL},
};

void api_open_particle_settings(lua_State *L) {
    object_add_methods(L, &particles_type, METHODS);
}

#include "api/baking/bake_plan.h"

#include "api/formula/falloff.h"
#include "api/world/world_parts.h"
#include "scene/level/level.h"

#include <math.h>

static const double LARGEST = 1e9, DEGREE = M_PI / 180;

typedef struct {
    Shared shared;
    BakePlan plan;
} HeldPlan;

typedef struct {
    lua_State *L;
    BakePlan *plan;
    int self, formula_numbers; // stack indices
    OcclusionResponse occlusion;
} PlanReader;

static void destroy(void *object) {
    bake_plan_free(&((HeldPlan *)object)->plan);
    memory_free(object);
}

static float field_within(lua_State *L, int table, const char *name, double fallback, double low,
                          double high) {
    double number = field_number(L, table, name, fallback);
    if (number != fallback && !(number >= low && number <= high))
        luaL_error(L, "%s must be from %f to %f", name, low, high);
    return (float)number;
}

static int32_t field_whole(lua_State *L, int table, const char *name, int fallback, int high) {
    double number = field_number(L, table, name, fallback);
    if (number < 0 || number > high || number != floor(number))
        luaL_error(L, "%s must be a whole number from 0 to %d", name, high);
    return (int32_t)number;
}

static bool field_vector(lua_State *L, int table, const char *name, double low, float vector[3]) {
    double numbers[3];
    if (!field_numbers(L, table, name, 3, numbers)) return false;
    for (int i = 0; i < 3; i++) {
        if (numbers[i] < low || numbers[i] > LARGEST)
            luaL_error(L, "the parts of %s must be from %f to %f", name, low, LARGEST);
        vector[i] = (float)numbers[i];
    }
    return true;
}

static void read_minimum(lua_State *L, int table, float minimum[3]) {
    float color[3] = {1, 1, 1}, brightness = field_within(L, table, "minimum", 0, 0, LARGEST);
    field_vector(L, table, "minimumColor", 0, color);
    for (int i = 0; i < 3; i++)
        minimum[i] = color[i] * brightness;
}

static OcclusionResponse read_occlusion(lua_State *L, int table, OcclusionResponse usual) {
    usual.scale = field_within(L, table, "occlusion", usual.scale, 0, 100);
    usual.gain = field_within(L, table, "occlusionGain", usual.gain, 0, 100);
    return usual;
}

static void read_settings(PlanReader *reader, int table) {
    lua_State *L = reader->L;
    BakeSettings *settings = &reader->plan->settings;
    read_minimum(L, table, settings->minimum);
    reader->occlusion = read_occlusion(L, table, (OcclusionResponse){0, 1});
    settings->minimum_occlusion = settings->bounce_occlusion = reader->occlusion;
    settings->minimum_occlusion.scale =
        field_within(L, table, "minimumOcclusion", reader->occlusion.scale, 0, 100);
    settings->occlusion_depth = field_within(L, table, "occlusionDepth", 128, 1e-3, LARGEST);
    settings->occlusion_angle = field_within(L, table, "occlusionAngle", 88 * DEGREE, 0, M_PI / 2);
    settings->bounces = field_whole(L, table, "bounces", 0, BAKE_MAX_BOUNCES);
    settings->bounce_scale = field_within(L, table, "bounceScale", 1, 0, 100);
    settings->bounce_color = field_within(L, table, "bounceColor", 0, 0, 1);
    settings->range = field_within(L, table, "exposure", 0.5, 0, 100);
    settings->gamma = field_within(L, table, "gamma", 1, 0.01, 100);
    settings->luxel_size = field_within(L, table, "luxelSize", 8, 1e-3, LARGEST);
}

// Lights that name one function share its formula.
static int32_t find_formula(PlanReader *reader, int function) {
    lua_State *L = reader->L;
    BakePlan *plan = reader->plan;
    lua_pushvalue(L, function);
    if (lua_rawget(L, reader->formula_numbers) != LUA_TNIL) return (int32_t)lua_tointeger(L, -1);
    Deform *formula = api_push_falloff(L, function, &plan->formula_digest);
    api_check_memory(L, array_push(&plan->formulas, shared_retain(formula)));
    lua_pushvalue(L, function);
    lua_pushinteger(L, (lua_Integer)plan->formulas.count - 1);
    lua_rawset(L, reader->formula_numbers);
    return (int32_t)plan->formulas.count - 1;
}

static void read_falloff(PlanReader *reader, int table, BakeLight *light) {
    static const char *const names[] = {
        "linear", "inverse", "inverseSquare", "none", "minimum", "softInverseSquare", NULL};
    lua_State *L = reader->L;
    light->fade = field_within(L, table, "fade", 1, 1e-9, LARGEST);
    light->radius = field_within(L, table, "reach", INFINITY, 1e-3, LARGEST);
    if (lua_getfield(L, table, "falloff") == LUA_TFUNCTION) {
        light->falloff = FALLOFF_FORMULA;
        light->formula = find_formula(reader, lua_gettop(L));
    } else {
        light->falloff = field_choice(L, table, "falloff", names, FALLOFF_LINEAR);
    }
    if (light->falloff == FALLOFF_LINEAR && isfinite(light->radius))
        light->fade = fabsf(light->brightness) / light->radius;
}

static void refuse_fields(lua_State *L, int table, const char *const names[], const char *why) {
    for (; *names; names++, lua_pop(L, 1))
        if (lua_getfield(L, table, *names) != LUA_TNIL) luaL_error(L, "%s is %s", *names, why);
}

static int32_t find_surface(lua_State *L, int self, int name) {
    int32_t slot = find_texture(L, self, name);
    const Level *level = world_peek(L, self)->level;
    for (size_t i = 0; i < level->materials.count; i++)
        if (level->materials.items[i].texture == slot)
            return (int32_t)level->materials.items[i].name;
    return luaL_error(L, "surface must name a texture of the level");
}

// The cosine of a right angle is some 1e-16, with digits that differ between C libraries. Left in
// the light's key, they would make a game bake again on another system.
static void drop_noise(float vector[3]) {
    for (int i = 0; i < 3; i++)
        if (fabsf(vector[i]) < 1e-9F) vector[i] = 0;
}

static void read_place(PlanReader *reader, int table, BakeLight *light) {
    lua_State *L = reader->L;
    bool has_position = field_vector(L, table, "position", -LARGEST, light->position);
    bool has_direction = field_vector(L, table, "direction", -LARGEST, light->direction);
    float *way = light->direction;
    float length = sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    if (has_direction && !(length > 0)) luaL_error(L, "direction must not be 0, 0, 0");
    for (int i = 0; has_direction && i < 3; i++)
        way[i] /= length;
    drop_noise(light->position);
    drop_noise(way);
    bool is_cone = has_direction && has_position;
    if (lua_getfield(L, table, "surface") != LUA_TNIL) {
        light->surface = find_surface(L, reader->self, lua_gettop(L));
        refuse_fields(L, table, (const char *const[]){"position", "direction", NULL},
                      "not for a light with a surface");
        light->surface_offset = field_within(L, table, "surfaceOffset", 2, -LARGEST, LARGEST);
        is_cone = lua_getfield(L, table, "angle") != LUA_TNIL;
    } else if (!has_position) {
        if (!has_direction) luaL_error(L, "a light needs a position, a direction or a surface");
        refuse_fields(L, table, (const char *const[]){"falloff", "fade", "reach", NULL},
                      "not for a sun");
        light->is_sun = true;
        light->falloff = FALLOFF_NONE;
    }
    if (!is_cone) {
        refuse_fields(L, table, (const char *const[]){"angle", "softAngle", NULL},
                      "for a spotlight, which has a position and a direction");
        return;
    }
    double angle = field_within(L, table, "angle", 20 * DEGREE, 0, M_PI);
    light->outer_cosine = (float)cos(angle);
    light->inner_cosine = (float)cos((double)field_within(L, table, "softAngle", angle, 0, angle));
}

static void read_light(PlanReader *reader, int table) {
    static const char *const names[] = {
        "position", "direction", "surface",       "surfaceOffset", "brightness", "color",
        "falloff",  "fade",      "reach",         "angle",         "softAngle",  "angleScale",
        "style",    "occlusion", "occlusionGain", "bounceScale",   "channels",   NULL};
    lua_State *L = reader->L;
    check_field_names(L, table, names, "field of a light");
    BakeLight light = {.color = {1, 1, 1},
                       .outer_cosine = -2,
                       .inner_cosine = -2,
                       .formula = NO_FORMULA,
                       .surface = NO_SURFACE};
    light.brightness = field_within(L, table, "brightness", 300, -LARGEST, LARGEST);
    field_vector(L, table, "color", 0, light.color);
    light.angle_scale = field_within(L, table, "angleScale", 0.5, 0, 1);
    light.bounce = field_within(L, table, "bounceScale", 1, 0, 100);
    light.occlusion = read_occlusion(L, table, reader->occlusion);
    light.style = field_whole(L, table, "style", 0, NO_STYLE - 1);
    light.channels = (uint32_t)field_whole(L, table, "channels", 1, INT32_MAX);
    read_falloff(reader, table, &light);
    read_place(reader, table, &light);
    if (light.brightness != 0) api_check_memory(L, array_push(&reader->plan->lights, light));
}

static BakeEntity read_entity(lua_State *L, int table) {
    static const char *const names[] = {"minimum",  "minimumColor", "crease",   "shadow",
                                        "occluded", "reflects",     "channels", NULL};
    static const char *const shadows[] = {"usual", "none", "self", "all", NULL};
    check_field_names(L, table, names, "field of an entity");
    BakeEntity entity = BAKE_ENTITY_DEFAULT;
    read_minimum(L, table, entity.minimum);
    double crease = field_within(L, table, "crease", 0, 0, M_PI + 1e-6);
    if (crease > 0) entity.smooth_cosine = (float)cos(crease) - 1e-5F;
    entity.shadow = field_choice(L, table, "shadow", shadows, SHADOW_USUAL);
    entity.occluded = field_boolean(L, table, "occluded", true);
    entity.bounces = field_boolean(L, table, "reflects", true);
    entity.channels = (uint32_t)field_whole(L, table, "channels", 1, INT32_MAX);
    return entity;
}

static bool push_table(lua_State *L, int table, const char *name) {
    int type = lua_getfield(L, table, name);
    if (type != LUA_TNIL && type != LUA_TTABLE) luaL_error(L, "%s must be a table", name);
    return type == LUA_TTABLE;
}

static void read_lights(PlanReader *reader, int list) {
    lua_State *L = reader->L;
    lua_Unsigned count = lua_rawlen(L, list);
    if (count > BAKE_MAX_LIGHTS)
        luaL_error(L, "there are more lights than the limit of %d", BAKE_MAX_LIGHTS);
    for (int i = 1; i <= (int)count; i++, lua_settop(L, list)) {
        if (lua_rawgeti(L, list, i) != LUA_TTABLE) luaL_error(L, "light %d must be a table", i);
        read_light(reader, list + 1);
    }
}

static void read_entities(lua_State *L, int table, BakePlan *plan) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        lua_Integer number = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (number < 1 || (uint64_t)number > plan->entities.count || !lua_istable(L, -1))
            luaL_error(L, "entities must hold tables, under numbers from 1 to %d",
                       (int)plan->entities.count);
        plan->entities.items[number - 1] = read_entity(L, lua_gettop(L));
    }
}

BakePlan *api_push_bake_plan(lua_State *L, int self, int index) {
    static const char *const names[] = {"lights",
                                        "entities",
                                        "minimum",
                                        "minimumColor",
                                        "minimumOcclusion",
                                        "occlusion",
                                        "occlusionGain",
                                        "occlusionDepth",
                                        "occlusionAngle",
                                        "bounces",
                                        "bounceScale",
                                        "bounceColor",
                                        "exposure",
                                        "gamma",
                                        "luxelSize",
                                        "wait",
                                        NULL};
    luaL_checktype(L, index, LUA_TTABLE);
    check_options(L, index, names);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    size_t entities = world_peek(L, self)->level->entities.count;
    HeldPlan *held = object_push_new(L, &private_type, sizeof *held, destroy);
    int top = lua_gettop(L);
    for (size_t i = 0; i < entities; i++)
        api_check_memory(L, array_push(&held->plan.entities, BAKE_ENTITY_DEFAULT));
    lua_newtable(L);
    PlanReader reader = {L, &held->plan, self, .formula_numbers = lua_gettop(L)};
    read_settings(&reader, index);
    if (push_table(L, index, "lights")) read_lights(&reader, lua_gettop(L));
    if (push_table(L, index, "entities")) read_entities(L, lua_gettop(L), &held->plan);
    lua_settop(L, top);
    return &held->plan;
}

// world:bake and the methods that read its light. Light is looked for among the game's files, where
// --pack puts it, and then in the user's cache.
#include "api/baking/baking.h"

#include "api/baking/bake_plan.h"
#include "api/core/files.h"
#include "api/world/world_parts.h"
#include "base/clock.h"
#include "platform/saves/cache.h"
#include "scene/baking/bake.h"
#include "scene/baking/light_file.h"
#include "scene/baking/light_probe.h"
#include "scene/world/world_draw.h"

#include <inttypes.h>
#include <string.h>

static const double WAITING_SLICE = 0.05; // between looks at the time limit and at Ctrl-C
static const char FOLDER[] = "baked/";

typedef struct {
    char path[32];
    const char *name; // the part of that after the folder
} LightName;

static void name_light(const LevelLight *light, LightName *name) {
    snprintf(name->path, sizeof name->path, "%s%016" PRIx64 ".light", FOLDER, light->key);
    name->name = name->path + strlen(FOLDER);
}

static bool take_file(LevelLight *light, FileData file) {
    bool taken = light_file_read(light, (const uint8_t *)file.bytes, file.size);
    memory_free(file.bytes);
    return taken;
}

static bool find_stored(LevelLight *light) {
    LightName name;
    name_light(light, &name);
    FileData file;
    return (files_info(name.path).kind == FILE_PLAIN && files_read(name.path, &file, &(Error){0}) &&
            take_file(light, file)) ||
           (cache_read(name.name, &file) && take_file(light, file));
}

// Ends the bake if it is done, or fails.
static bool advance(Level *level, double seconds, Error *error) {
    bool ran = bake_run(level->bake, seconds, error);
    if (ran && !bake_is_done(level->bake)) return true;
    bake_end(level->bake);
    if (!ran) return false;
    level->light.is_baked = true;
    LightName name;
    name_light(&level->light, &name);
    size_t size;
    uint8_t *bytes = light_file_write(&level->light, &size);
    if (bytes) cache_write(name.name, bytes, size);
    memory_free(bytes);
    return true;
}

bool api_refine_light(double seconds) {
    // It may be garbage, which the bake's own need of memory would free.
    Level *level = shared_retain(bake_find_unfinished());
    bool advanced = !level || advance(level, seconds, &(Error){0});
    shared_release(level);
    return advanced;
}

// `since` is when the work began that the script is not to answer for.
static void wait_for_bake(lua_State *L, Level *level, double since) {
    Error error;
    while (level->bake) {
        if (!advance(level, WAITING_SLICE, &error)) api_raise(L, &error);
        double now = clock_seconds();
        if (!api_of(L)->excuse_time(now - since, &error)) api_raise(L, &error);
        since = now;
    }
}

int world_method_bake(lua_State *L) {
    const Level *level = world_peek(L, 1)->level;
    luaL_argcheck(L, level, 1, "only a 3D level has baked light");
    luaL_argcheck(L, !level->compiled, 1, "a compiled level has its own light");
    BakePlan *plan = api_push_bake_plan(L, 1, 2);
    bool waits = field_boolean(L, 2, "wait", false) || !api_of(L)->refines_light;
    api_check_memory(L, renderer_flush(api_of(L)->renderer)); // its textures may be canvases
    World *world = world_peek(L, 1);
    double started = clock_seconds();
    Error error;
    Bake *bake = bake_begin(world, plan, &error);
    if (!bake) api_raise(L, &error);
    if (find_stored(&world->level->light)) {
        world->level->light.is_baked = true;
        bake_end(bake);
    } else if (!bake_prepare(bake, !waits, &error)) {
        bake_end(bake);
        api_raise(L, &error);
    }
    if (waits) wait_for_bake(L, world->level, started);
    world_prepare(api_of(L)->renderer, world); // its meshes have been cut anew
    return 0;
}

int world_method_is_baking(lua_State *L) {
    const Level *level = world_peek(L, 1)->level;
    lua_pushboolean(L, level && level->bake);
    return 1;
}

int world_method_encode_light(lua_State *L) {
    Level *level = api_edit_world(L, 1)->level;
    if (level) wait_for_bake(L, level, clock_seconds());
    if (!level || !level->light.is_baked) return 0;
    LightName name;
    name_light(&level->light, &name);
    FileData file;
    file.bytes = (char *)light_file_write(&level->light, &file.size);
    api_check_memory(L, file.bytes);
    api_push_bytes(L, file);
    lua_pushstring(L, name.path);
    return 2;
}

int world_method_get_light(lua_State *L) {
    double point[3], color[3] = {1, 1, 1};
    check_numbers(L, 2, 3, point);
    const World *world = world_peek(L, 1);
    Error error;
    if (world->level && !light_probe(world, point, color, &error)) api_raise(L, &error);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, color[i]);
    return 3;
}

void api_bake_by_keys(lua_State *L, bool is_model) {
    lua_getglobal(L, "require");
    lua_pushliteral(L, "lib.baking");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, is_model ? "bakeIfLit" : "bake");
    lua_pushvalue(L, -3);
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}

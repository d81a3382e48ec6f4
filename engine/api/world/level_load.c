// Loading 3D levels, and what getData gives of them.
#include "api/baking/baking.h"
#include "api/core/files.h"
#include "api/mesh/mesh.h"
#include "api/world/level.h"
#include "api/world/world_parts.h"
#include "formats/quake/quake.h"

// Some ten times what a .map takes, which the time limit does not count.
static const double SECONDS_A_BYTE = 1e-6;

World *api_push_level(lua_State *L) {
    World *world = api_push_world(L, &world_type);
    world->level = level_create();
    api_check_memory(L, world->level);
    return world;
}

static void push_entity(lua_State *L, const Level *level, size_t index) {
    const LevelEntity *entity = &level->entities.items[index];
    double origin[3];
    lua_newtable(L);
    store_string(L, "classname", level_classname(level, index));
    store_optional_index(L, "part", entity->part);
    if (entity->line) store_integer(L, "line", entity->line);
    if (level_numbers(level, index, "origin", 3, origin) == 3) {
        store_number(L, "x", origin[0]);
        store_number(L, "y", origin[1]);
        store_number(L, "z", origin[2]);
    }
    lua_newtable(L);
    for (size_t i = entity->first_key; i < entity->first_key + entity->key_count; i++)
        store_string(L, level_text(level, level->keys.items[i].name),
                     level_text(level, level->keys.items[i].value));
    lua_setfield(L, -2, "keys");
}

// Names a material's slots, or lists them among the animations on top.
static void add_material(lua_State *L, int self, const Level *level,
                         const LevelMaterial *material) {
    const char *name = level_text(level, material->name);
    if (material->part != NO_PART) {
        lua_newtable(L);
        store_string(L, "name", name);
        store_optional_index(L, "part", material->part);
        store_optional_index(L, "slot", material->texture);
        store_optional_index(L, "fullbrightSlot", material->fullbright);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        return;
    }
    api_name_texture(L, self, name, material->texture);
    if (material->fullbright == NO_TEXTURE) return;
    api_name_texture(L, self, lua_pushfstring(L, "%s:fullbright", name), material->fullbright);
    lua_pop(L, 1);
}

void api_finish_level(lua_State *L) {
    int self = lua_gettop(L);
    const Level *level = world_peek(L, self)->level;
    api_push_world_data(L, self);
    lua_newtable(L);
    for (size_t i = 0; i < level->entities.count; i++) {
        push_entity(L, level, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "entities");
    lua_newtable(L);
    for (size_t i = 0; i < level->materials.count; i++)
        add_material(L, self, level, &level->materials.items[i]);
    lua_setfield(L, -2, "animations");
    lua_settop(L, self);
    object_report_size(L, level_size_in_bytes(level));
}

bool api_load_quake_world(lua_State *L, const char *path) {
    bool is_bsp = path_has_extension(path, (const char *const[]){"bsp", NULL});
    if (!is_bsp && !path_has_extension(path, (const char *const[]){"map", NULL})) return false;
    bool has_options = !lua_isnoneornil(L, 2);
    const FileData *data = api_push_file(L, path);
    lua_toclose(L, -1);
    if (!is_bsp && !quake_is_map(data->bytes, data->size)) {
        lua_pop(L, 1);
        return false;
    }
    luaL_argcheck(L, !(is_bsp && has_options), 2, "a .bsp takes no options");
    bool bakes = !is_bsp;
    if (bakes && has_options && check_options(L, 2, (const char *const[]){"bake", NULL}))
        bakes = field_boolean(L, 2, "bake", true);
    Error error;
    if (!api_of(L)->excuse_time((double)data->size * SECONDS_A_BYTE, &error)) api_raise(L, &error);
    MeshAssets assets = api_file_assets(L);
    QuakeFile file = {path, data->bytes, data->size, &assets, api_push_level(L), &error};
    if (!(is_bsp ? quake_read_bsp : quake_read_map)(&file)) api_raise(L, &error);
    api_finish_level(L);
    if (bakes) api_bake_by_keys(L, false);
    return true;
}

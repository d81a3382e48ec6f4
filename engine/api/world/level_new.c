// Levels of meshes and models: engine.world.newLevel, and a model's file in engine.world.load.
#include "api/baking/baking.h"
#include "api/core/files.h"
#include "api/core/key_order.h"
#include "api/graphics/matrix.h"
#include "api/mesh/mesh.h"
#include "api/model/model.h"
#include "api/world/level.h"
#include "api/world/world_parts.h"
#include "formats/map/model_level.h"
#include "formats/quake/entities.h"
#include "scene/world/world_draw.h"

enum { SOURCE = 1, OPTIONS, DRAFT, SELF, ITEM };
enum { UNITS_A_METRE = 32 };

// In a handle, so that an error frees it.
typedef struct {
    Shared shared;
    ModelLevel made;
} Draft;

static void destroy_draft(void *object) {
    model_level_free(&((Draft *)object)->made);
    memory_free(object);
}

static ModelLevel *begin(lua_State *L, bool y_is_up, double scale) {
    static const char *const options[] = {"scale", "up", "bake", NULL}, *const axes[] = {"z", "y",
                                                                                         NULL};
    lua_settop(L, OPTIONS);
    if (check_options(L, OPTIONS, options)) {
        y_is_up = field_choice(L, OPTIONS, "up", axes, y_is_up);
        scale = field_number(L, OPTIONS, "scale", scale);
        luaL_argcheck(L, scale > 0 && scale < INFINITY, OPTIONS, "scale must be above 0");
    }
    Draft *draft = object_push_new(L, &private_type, sizeof *draft, destroy_draft);
    lua_toclose(L, DRAFT);
    Level *level = draft->made.level = api_push_level(L)->level;
    model_level_set_axes(&draft->made, y_is_up, scale);
    api_check_memory(L, level_add_entity(level, 0) &&
                            level_add_key(level, "classname", strlen("classname"), "worldspawn",
                                          strlen("worldspawn")));
    return &draft->made;
}

static void finish(lua_State *L, ModelLevel *made, const char *name) {
    Error error;
    lua_settop(L, SELF);
    if (!model_level_finish(made, &error)) luaL_error(L, "%s: %s", name, error.message);
    entities_find_start(world_peek(L, SELF));
    api_finish_level(L);
    if (lua_isnil(L, OPTIONS) || field_boolean(L, OPTIONS, "bake", true)) api_bake_by_keys(L, true);
}

bool api_load_model_world(lua_State *L, const char *path) {
    if (!mesh_format_of(path)) return false;
    bool y_is_up = path_has_extension(path, (const char *const[]){"gltf", "glb", "obj", NULL});
    ModelLevel *made = begin(L, y_is_up, UNITS_A_METRE);
    lua_pushcfunction(L, api_model_read);
    lua_pushvalue(L, SOURCE);
    lua_call(L, 1, 1);
    Model *model = check_model(L, ITEM);
    api_check_memory(L, model_level_add_extras(made, model->data->extras) &&
                            model_level_add_model(made, model, (Affine)AFFINE_IDENTITY, 0));
    finish(L, made, path);
    return true;
}

// Replaces the value on top with its text, as a .map would hold it.
static void spell_value(lua_State *L, const char *key) {
    int value = lua_gettop(L),
        count = lua_istable(L, value) ? (int)MIN(lua_rawlen(L, value), 5) : 0;
    if (lua_isstring(L, value)) return;
    if (lua_isboolean(L, value)) {
        lua_pushstring(L, lua_toboolean(L, value) ? "1" : "0");
    } else if (count >= 1 && count <= 4) {
        double numbers[4];
        read_numbers(L, value, key, count, numbers);
        for (int i = 0; i < count; i++)
            lua_pushfstring(L, i ? " %f" : "%f", numbers[i]);
        lua_concat(L, count);
    } else {
        luaL_error(L, "%s must be a string, a number, a boolean or up to 4 numbers", key);
    }
    lua_replace(L, value);
}

// Gives the level's last entity the table's named fields, but for those that say what to place.
static size_t read_keys(lua_State *L, Level *level, int table) {
    size_t count = 0, length;
    for (lua_pushnil(L); key_order_next(L, table); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        if (!key || (table == ITEM && strcmp(key, "matrix") == 0)) continue;
        spell_value(L, key);
        const char *value = lua_tolstring(L, -1, &length);
        api_check_memory(L, level_add_key(level, key, strlen(key), value, length));
        count++;
    }
    return count;
}

static void read_item(lua_State *L, ModelLevel *made, lua_Integer number) {
    enum { MATRIX = ITEM + 1, SHAPE };
    Level *level = made->level;
    if (!lua_istable(L, ITEM))
        luaL_error(L, "item %I must be a table, not %s", number, luaL_typename(L, ITEM));
    Affine matrix;
    if (lua_getfield(L, ITEM, "matrix") != LUA_TNIL && !is_matrix(L, MATRIX))
        luaL_error(L, "item %I: matrix must be a Matrix, not %s", number, luaL_typename(L, MATRIX));
    matrix_optional(L, MATRIX, matrix);
    size_t entity = level->entities.count;
    api_check_memory(L, level_add_entity(level, 0));
    if (!read_keys(L, level, ITEM)) {
        level->entities.count--;
        entity = 0;
    } else if (!level_value(level, entity, "classname")) {
        luaL_error(L, "item %I has keys, so it needs a classname", number);
    } else if (!lua_isnil(L, MATRIX)) {
        api_check_memory(L, model_level_place_entity(made, matrix));
    }
    if (lua_rawgeti(L, ITEM, 1) == LUA_TNIL && entity) return;
    Mesh *mesh = object_test(L, SHAPE, &mesh_type);
    Model *model = object_test(L, SHAPE, &model_type);
    if (!mesh && !model)
        luaL_error(L, "item %I must start with a mesh or a model, or have a classname", number);
    api_check_memory(L, mesh ? model_level_add_mesh(made, mesh, matrix, (uint32_t)entity)
                             : model_level_add_model(made, model, matrix, (uint32_t)entity));
}

int api_new_level(lua_State *L) {
    luaL_checktype(L, SOURCE, LUA_TTABLE);
    ModelLevel *made = begin(L, false, 1);
    read_keys(L, made->level, SOURCE);
    lua_Integer count = (lua_Integer)lua_rawlen(L, SOURCE);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, SELF)) {
        lua_rawgeti(L, SOURCE, i);
        read_item(L, made, i);
    }
    finish(L, made, "newLevel");
    world_prepare(api_of(L)->renderer, api_check_world(L, SELF));
    return 1;
}

// Makes grid worlds. Text and tables both become a plan, which one builder turns into a world.
#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/results.h"
#include "api/graphics/image.h"
#include "api/world/grid.h"
#include "api/world/world.h"
#include "formats/map/grid_text.h"

// No script can reach the handle, and it frees the plan as the binding returns.
static GridPlan *push_plan(lua_State *L) {
    void **slot = object_push_empty(L, &private_type);
    lua_toclose(L, -1);
    *slot = grid_plan_create();
    api_check_memory(L, *slot != NULL);
    return *slot;
}

static void store_text(lua_State *L, const char *field, Token text) {
    lua_pushlstring(L, text.text, text.length);
    lua_setfield(L, -2, field);
}

static void push_objects(lua_State *L, const GridPlan *plan) {
    lua_createtable(L, (int)plan->objects.count, 0);
    for (size_t i = 0; i < plan->objects.count; i++) {
        const GridObject *object = &plan->objects.items[i];
        const LegendEntry *entry = &plan->legend.items[object->entry];
        lua_createtable(L, 0, 4);
        store_text(L, "type", entry->type);
        store_number(L, "x", object->x);
        store_number(L, "y", object->y);
        store_number(L, "yaw", entry->yaw);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static World *push_built_world(lua_State *L, GridPlan *plan, const char *name) {
    World *world = api_push_world(L, &grid_world_type);
    int index = lua_gettop(L);
    Error error;
    if (!grid_plan_build(plan, name, world, &error)) api_raise(L, &error);
    const Grid *grid = world->grid;
    for (const CellKind *kind = grid->kinds.items; kind < grid->kinds.items + grid->kinds.count;
         kind++)
        if (kind->surface.texture != NO_TEXTURE)
            api_name_texture(L, index, kind->symbol.text, kind->surface.texture);
    api_push_world_data(L, index);
    if (plan->name.text) store_text(L, "name", plan->name);
    push_objects(L, plan);
    lua_setfield(L, -2, "objects");
    lua_pop(L, 1);
    object_report_size(L, (size_t)grid->width * grid->height * sizeof(Cell));
    return world;
}

// An image that is not found fails to load, with the reason.
static Image *load_for_file(const char *map, const char *name, Error *error) {
    Path path;
    references_follow(map, name, &path);
    return load_image(path.text, error);
}

static Image *load_for_text(const char *map, const char *name, Error *error) {
    Path path;
    references_find(map, name, &path);
    return load_image(path.text, error);
}

static void push_from_text(lua_State *L, const char *name, const char *bytes, size_t size,
                           Image *(*load)(const char *, const char *, Error *)) {
    GridPlan *plan = push_plan(L);
    Error error;
    if (!grid_text_read(name, bytes, size, load, plan, &error)) api_raise(L, &error);
    push_built_world(L, plan, name);
}

// Appends the description's own objects to those of its rows.
static void add_listed_objects(lua_State *L, int table) {
    int world = lua_gettop(L), type = lua_getfield(L, table, "objects");
    if (type != LUA_TNIL && type != LUA_TTABLE) luaL_error(L, "objects must be a list of tables");
    api_push_world_data(L, world);
    lua_getfield(L, -1, "objects");
    lua_Integer count = (lua_Integer)lua_rawlen(L, -1);
    for (lua_Integer i = 1; type == LUA_TTABLE && lua_rawgeti(L, world + 1, i) != LUA_TNIL; i++)
        lua_rawseti(L, -2, count + i);
    lua_settop(L, world);
}

static void push_from_table(lua_State *L, int table) {
    GridPlan *plan = push_plan(L);
    api_read_grid_table(L, table, plan);
    api_read_start(L, table, push_built_world(L, plan, "rows"));
    add_listed_objects(L, table);
}

int api_new_grid(lua_State *L) {
    luaL_argexpected(L, lua_istable(L, 1) || lua_type(L, 1) == LUA_TSTRING, 1, "table or text");
    size_t size;
    const char *text = lua_tolstring(L, 1, &size);
    if (text)
        push_from_text(L, "grid", text, size, load_for_text);
    else
        push_from_table(L, 1);
    return 1;
}

bool api_load_grid_world(lua_State *L, const char *path) {
    if (path_has_extension(path, (const char *const[]){"tmx", "tmj", "json", "lua", NULL})) {
        api_push_tiled_world(L, path);
        return true;
    }
    const FileData *file = api_push_file(L, path);
    lua_toclose(L, -1);
    if (path_has_extension(path, (const char *const[]){"grid", NULL}) ||
        grid_text_has_map(file->bytes, file->size)) {
        push_from_text(L, path, file->bytes, file->size, load_for_file);
    } else {
        lua_pop(L, 1);
        return false;
    }
    return true;
}

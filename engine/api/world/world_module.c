// engine.world: loading, and the list of every world's methods.
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/graphics/image.h"
#include "api/world/world_parts.h"
#include "formats/map/wall_map.h"
#include "scene/world/world_draw.h"

// The world's handle is on top. An image's path starts from the map's folder.
static void add_map_texture(lua_State *L, World *world, const Tokenizer *text, Token token) {
    Error cause;
    Path name, path;
    bool named = path_format(&name, "%.*s", (int)MIN(token.length, sizeof name), token.text) ||
                 fail(&cause, "the image's name is too long");
    if (named) references_follow(text->name, name.text, &path);
    Image *image = named ? load_image(path.text, &cause) : NULL;
    int32_t slot = image ? world_add_texture(world, image, &cause) : -1;
    shared_release(image);
    if (slot < 0) {
        tokenizer_report(text, token.text, "%s", cause.message);
        api_raise(L, text->error);
    }
    api_name_texture(L, -1, name.text, slot);
}

static void load_wall_map(lua_State *L, const char *path) {
    const FileData *file = api_push_file(L, path);
    lua_toclose(L, -1);
    World *world = api_push_world(L, &world_type);
    Error error;
    Tokenizer text;
    WallMapTextures textures;
    if (!wall_map_read(&text, path, file->bytes, file->size, world, &textures, &error)) {
        if (path_has_extension(path, (const char *const[]){"map", "txt", NULL}))
            api_raise(L, &error);
        luaL_error(L, "%s (it was read as a wall map: no other kind of world has its extension)",
                   error.message);
    }
    for (int32_t i = 0; i < textures.count; i++)
        add_map_texture(L, world, &text, textures.paths[i]);
}

static int load(lua_State *L) {
    const char *path = check_path(L, 1);
#define TRY_LOADER(name) api_load_##name##_world(L, path) ||
    if (!(WORLD_LOADERS(TRY_LOADER) false)) load_wall_map(L, path);
#undef TRY_LOADER
    World *world = world_peek(L, -1);
    Error error;
    if (!world_update_tree(world, &error)) return luaL_error(L, "%s: %s", path, error.message);
    world_prepare(api_of(L)->renderer, world);
    object_report_size(L, world->walls.count * sizeof(Wall));
    return 1;
}

int world_method_get_data(lua_State *L) {
    api_push_world_data(L, 1);
    return 1;
}

int world_method_get_tree(lua_State *L) {
    lua_settop(L, 1);
    world_peek_sectors(L, 1);
    void **handle = object_push_empty(L, &bsp_type);
    *handle = shared_retain(api_check_world(L, 1)->tree);
    if (!*handle) lua_pushnil(L);
    return 1;
}

int world_method_set_splitter(lua_State *L) {
    BspSplitter splitter = check_choice(L, 2, SPLITTER_NAMES, -1);
    world_peek_sectors(L, 1);
    World *world = api_edit_world(L, 1);
    if (splitter != world->splitter) world->tree_is_stale = true;
    world->splitter = splitter;
    return 0;
}

#define LIST_METHOD(lua_name, name) {#lua_name, world_method_##name},
static const luaL_Reg METHODS[] = {WORLD_METHODS(LIST_METHOD){NULL, NULL}};

void api_open_world(lua_State *L) {
    static const luaL_Reg functions[] = {{"load", load}, {"new", world_new}, {NULL, NULL}};
    object_add_methods(L, &world_type, METHODS);
    object_add_methods(L, &grid_world_type, METHODS);
    api_register(L, "world", functions);
}

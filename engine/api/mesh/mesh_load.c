// Meshes and models from files: at once, or in steps through a loader.
#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/mesh/mesh.h"
#include "api/model/model.h"
#include "base/array.h"
#include "base/memory.h"
#include "formats/image/image_file.h"
#include "formats/image/image_header.h"
#include "formats/mesh/mesh_file.h"

#include <stdint.h>
#include <string.h>

enum { DEFAULT_STEP_BYTES = 32 << 20 };

static const ObjectType loader_type, model_loader_type;

// The context of one step of reading.
typedef struct {
    lua_State *L;
    bool is_text;       // a script gave the bytes, so its names bring nothing
    ARRAY(char) sought; // the paths that were looked for, each with its NUL
    bool lacks_memory;
} Reading;

static bool find_asset(void *context, const char *owner, const char *name, char path[PATH_MAX]) {
    Path found;
    (void)context;
    return references_follow(owner, name, &found) && snprintf(path, PATH_MAX, "%s", found.text) > 0;
}

static bool find_and_note(void *context, const char *owner, const char *name, char path[PATH_MAX]) {
    Reading *reading = context;
    Path found;
    bool exists = (reading->is_text ? references_find : references_follow)(owner, name, &found);
    size_t size = strlen(found.text) + 1;
    if (array_reserve(&reading->sought, size)) {
        memcpy(reading->sought.items + reading->sought.count, found.text, size);
        reading->sought.count += size;
    } else {
        reading->lacks_memory = true;
    }
    return exists && snprintf(path, PATH_MAX, "%s", found.text) > 0;
}

static char *read_asset(void *context, const char *path, size_t *size, Error *error) {
    (void)context;
    FileData data;
    if (!files_read(path, &data, error)) return NULL;
    *size = data.size;
    return data.bytes;
}

static Image *read_texture(void *context, const char *path, Error *error) {
    size_t size;
    char *bytes = read_asset(context, path, &size, error);
    ImageHeader header;
    if (bytes && image_header_read((const uint8_t *)bytes, size, path, true, &header, error))
        files_note_unpacking(path, sizeof(Pixel) * header.width * header.height);
    Image *image = bytes ? image_decode_texture(bytes, size, path, false, error) : NULL;
    memory_free(bytes);
    return image;
}

static void warn(void *context, const char *message) {
    lua_warning(context, message, false);
}

static void warn_of_reading(void *context, const char *message) {
    warn(((Reading *)context)->L, message);
}

MeshAssets api_file_assets(lua_State *L) {
    return (MeshAssets){L, find_asset, read_asset, read_texture, warn};
}

// `slot` is a loader's. The bytes are taken over.
static void open_bytes(lua_State *L, void **slot, const char *path, char *bytes, size_t size) {
    Error error;
    *slot = mesh_file_open(path, bytes, size, &error);
    if (!*slot) api_raise(L, &error);
}

static void **push_loader(lua_State *L, const ObjectType *type) {
    const char *path = check_path(L, 1);
    void **slot = object_push_empty(L, type);
    FileData data;
    Error error;
    if (!files_read(path, &data, &error)) api_raise(L, &error);
    open_bytes(L, slot, path, data.bytes, data.size);
    return slot;
}

// Sets `*slot` to the model, after the last step.
static bool step_model(MeshFile *file, const MeshAssets *assets, void **slot, size_t *size,
                       Error *error) {
    ModelData *data = NULL;
    if (!mesh_file_step_model(file, assets, &data, error)) return false;
    if (!data) return true;
    *size = model_data_size_in_bytes(data);
    *slot = model_create(data);
    shared_release(data);
    return *slot || fail_memory(error);
}

static bool step_mesh(MeshFile *file, const MeshAssets *assets, void **slot, size_t *size,
                      Error *error) {
    Mesh *mesh;
    bool good = mesh_file_step(file, assets, &mesh, error);
    if ((*slot = mesh)) *size = mesh_size_in_bytes(mesh);
    return good;
}

static int push_sought(lua_State *L) {
    const Reading *reading = lua_touserdata(L, 1);
    lua_newtable(L);
    for (size_t at = 0; at < reading->sought.count; at += strlen(reading->sought.items + at) + 1) {
        lua_pushstring(L, reading->sought.items + at);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

// Pushes the mesh or the model if `budget` more bytes finish it, or else nil, and then the paths
// that were sought. A loader that has ended is released at once, since it holds the whole file.
static void advance(lua_State *L, int loader, size_t budget, bool is_text) {
    bool is_model = object_test(L, loader, &model_loader_type);
    void **slot = object_push_empty(L, is_model ? &model_type : &mesh_type);
    MeshFile *file = object_check(L, loader, &loader_type);
    Reading reading = {.L = L, .is_text = is_text};
    MeshAssets assets = {&reading, find_and_note, read_asset, read_texture, warn_of_reading};
    size_t start = mesh_file_bytes_read(file), size = 0;
    Error error;
    bool good;
    do
        good = (is_model ? step_model : step_mesh)(file, &assets, slot, &size, &error);
    while (good && !*slot && mesh_file_bytes_read(file) - start < budget);
    if (good && reading.lacks_memory) good = fail_memory(&error);
    api_push_then_free(L, push_sought, &reading, reading.sought.items);
    if (good && !*slot) {
        lua_pushnil(L);
        lua_replace(L, -3);
        return;
    }
    luaL_callmeta(L, loader, "__close");
    lua_pop(L, 1);
    if (!good) api_raise(L, &error);
    lua_getiuservalue(L, loader, 1);
    // What there is no memory for is left to the first draw.
    if (lua_toboolean(L, -1)) api_prepare_model(*slot, &(MeshRequest){.style = MESH_STYLE_DEFAULT});
    lua_pop(L, 1);
    object_report_size(L, size);
}

// For the loader on top.
static int read_whole(lua_State *L, bool is_text) {
    advance(L, lua_gettop(L), SIZE_MAX, is_text);
    lua_pop(L, 1);
    return 1;
}

static int load_mesh(lua_State *L) {
    push_loader(L, &loader_type);
    return read_whole(L, false);
}

static int decode_mesh(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    const char *name = luaL_opt(L, check_path, 2, "text.off");
    void **slot = object_push_empty(L, &loader_type);
    char *bytes = memory_duplicate(text, size + 1, 1); // with the NUL that a file has
    api_check_memory(L, bytes);
    open_bytes(L, slot, name, bytes, size);
    return read_whole(L, true);
}

static int new_mesh_loader(lua_State *L) {
    object_report_size(L, mesh_file_size(*push_loader(L, &loader_type)));
    return 1;
}

int api_model_read(lua_State *L) {
    push_loader(L, &model_loader_type);
    return read_whole(L, false);
}

// Its user value says whether to prepare the model.
static void **push_model_loader(lua_State *L) {
    bool prepares = !check_options(L, 2, (const char *const[]){"prepare", NULL}) ||
                    field_boolean(L, 2, "prepare", true);
    void **slot = push_loader(L, &model_loader_type);
    lua_pushboolean(L, prepares);
    lua_setiuservalue(L, -2, 1);
    return slot;
}

static int load_model(lua_State *L) {
    push_model_loader(L);
    return read_whole(L, false);
}

static int new_model_loader(lua_State *L) {
    object_report_size(L, mesh_file_size(*push_model_loader(L)));
    return 1;
}

static int step(lua_State *L) {
    object_check(L, 1, &loader_type);
    lua_Integer bytes =
        lua_isnoneornil(L, 2) ? DEFAULT_STEP_BYTES : check_range(L, 2, 1, LUA_MAXINTEGER);
    advance(L, 1, (size_t)bytes, false);
    return 2;
}

static int get_progress(lua_State *L) {
    const MeshFile *file = object_check(L, 1, &loader_type);
    lua_pushnumber(L, (double)mesh_file_bytes_read(file) / (double)MAX(mesh_file_size(file), 1));
    return 1;
}

static const luaL_Reg METHODS[] = {{"step", step}, {"getProgress", get_progress}, {NULL, NULL}};
static const ObjectType loader_type = {"MeshLoader", METHODS, NULL};
static const ObjectType model_loader_type = {"ModelLoader", (const luaL_Reg[]){{NULL, NULL}},
                                             &loader_type};

void api_open_mesh_load(lua_State *L) {
    static const luaL_Reg for_meshes[] = {
        {"load", load_mesh}, {"decode", decode_mesh}, {"newLoader", new_mesh_loader}, {NULL, NULL}};
    static const luaL_Reg for_models[] = {
        {"load", load_model}, {"newLoader", new_model_loader}, {NULL, NULL}};
    api_register(L, "mesh", for_meshes);
    api_register(L, "model", for_models);
}

#include "api/core/files.h"

#include "api/core/object.h"
#include "base/memory.h"
#include "platform/files/file_format.h"

#include <string.h>

typedef struct {
    Shared shared;
    FileData data;
} HeldFile;

const char *check_path(lua_State *L, int index) {
    size_t length;
    const char *path = luaL_checklstring(L, index, &length);
    luaL_argcheck(L, strlen(path) == length, index, "a path cannot hold a NUL");
    return path;
}

static void destroy(void *object) {
    HeldFile *file = object;
    memory_free(file->data.bytes);
    memory_free(file);
}

const FileData *api_push_file(lua_State *L, const char *path) {
    HeldFile *file = object_push_new(L, &private_type, sizeof *file, destroy);
    Error error;
    if (!files_read(path, &file->data, &error)) api_raise(L, &error);
    object_report_size(L, file->data.size);
    return &file->data;
}

void api_push_then_free(lua_State *L, lua_CFunction push, void *context, void *block) {
    lua_pushcfunction(L, push);
    lua_pushlightuserdata(L, context);
    int status = lua_pcall(L, 1, 1, 0);
    memory_free(block);
    if (status != LUA_OK) lua_error(L);
}

static int push_bytes(lua_State *L) {
    const FileData *data = lua_touserdata(L, 1);
    lua_pushlstring(L, data->bytes, data->size);
    return 1;
}

void api_push_bytes(lua_State *L, FileData data) {
    api_push_then_free(L, push_bytes, &data, data.bytes);
}

void api_save_bytes(lua_State *L, const char *path, FileData data) {
    Error error;
    bool written = file_format_check_name(path, file_format_of(data.bytes, data.size), &error) &&
                   saves_write(path, data.bytes, data.size, &error);
    memory_free(data.bytes);
    if (!written) api_raise(L, &error);
}

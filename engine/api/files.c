#include "api/files.h"

#include "api/object.h"
#include "base/memory.h"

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
    static const luaL_Reg no_methods[] = {{NULL, NULL}};
    static const ObjectType type = {"FileData", no_methods, NULL};
    void **slot = object_push_empty(L, &type);
    HeldFile *file = memory_allocate(1, sizeof *file);
    api_check_memory(L, file);
    *file = (HeldFile){.shared = SHARED(destroy)};
    *slot = file;
    Error error;
    if (!files_read(path, &file->data, &error)) api_raise(L, &error);
    object_report_size(L, file->data.size);
    return &file->data;
}

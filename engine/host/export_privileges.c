#include "host/export_privileges.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/results.h"
#include "platform/files/bundle.h"
#include "platform/saves/save_folders.h"

#include <libdeflate.h>

// The string stays in the table, and so lives on.
static const char *string_field(lua_State *L, const char *name, size_t *size) {
    const char *text = lua_getfield(L, -1, name) == LUA_TSTRING ? lua_tolstring(L, -1, size) : NULL;
    lua_pop(L, 1);
    return text;
}

// Of the file on top of the stack. Their memory is left below it.
static void read_entries(lua_State *L, BundleFile *file) {
    if (lua_getfield(L, -1, "entries") == LUA_TTABLE) {
        file->entry_count = lua_rawlen(L, -1);
        ArchiveEntry *entries = api_push_scratch(L, file->entry_count, sizeof *entries);
        lua_insert(L, -3);
        for (size_t i = 0; i < file->entry_count; i++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, (lua_Integer)i + 1);
            entries[i] =
                (ArchiveEntry){.name = string_field(L, "name", NULL),
                               .path = string_field(L, "path", NULL),
                               .is_program = field_boolean(L, lua_gettop(L), "isProgram", false)};
            entries[i].text = string_field(L, "text", &entries[i].text_size);
        }
        file->entries = entries;
    }
    lua_pop(L, 1);
}

static int write_files(lua_State *L) {
    Error error;
    const char *folder = check_path(L, 1);
    size_t count = (size_t)luaL_len(L, 2);
    BundleFile *files = api_push_scratch(L, count, sizeof *files);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_geti(L, 2, (lua_Integer)i + 1);
        files[i] = (BundleFile){.name = string_field(L, "name", NULL)};
        files[i].bytes = string_field(L, "text", &files[i].size);
        read_entries(L, &files[i]);
    }
    if (bundle_write(folder, files, count, &error)) return 0;
    lua_pushfstring(L, "engine: %s", error.message);
    return lua_error(L);
}

static int read_bundle(lua_State *L) {
    FileData data;
    const char *name = check_path(L, 2);
    Archive *zip = bundle_open(check_path(L, 1));
    bool found = zip && archive_info(zip, name).kind == FILE_PLAIN &&
                 archive_read(zip, name, &data, &(Error){0});
    archive_close(zip);
    if (found) api_push_bytes(L, data);
    return found;
}

static int checksum(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lua_pushinteger(L, libdeflate_crc32(0, bytes, size));
    return 1;
}

static int make_executable(lua_State *L) {
    lua_pushboolean(L, system_make_executable(check_path(L, 1)));
    return 1;
}

static int find_identity_fault(lua_State *L) {
    Error error;
    if (save_folders_check_name(check_path(L, 1), &error)) return 0;
    lua_pushstring(L, error.message);
    return 1;
}

void export_privileges_add(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"writeFiles", write_files},
        {"readBundle", read_bundle},
        {"checksum", checksum},
        {"makeExecutable", make_executable},
        {"findIdentityFault", find_identity_fault},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}

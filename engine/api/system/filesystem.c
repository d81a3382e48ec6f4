// The core of engine.filesystem; scripts/lib/host/filesystem.lua builds the rest on it.
// As in LÖVE, a file that cannot be read or written gives nil or false, and a message.
#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/names.h"
#include "api/core/results.h"
#include "base/array.h"
#include "platform/files/outputs.h"

#include <string.h>

static int read_file(lua_State *L) {
    FileData data;
    Error error;
    if (files_read_for_script(check_path(L, 1), &data, &error)) {
        api_push_bytes(L, data);
        lua_pushinteger(L, (lua_Integer)data.size);
    } else {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
    }
    return 2;
}

static int push_outcome(lua_State *L, bool succeeded, const Error *error) {
    lua_pushboolean(L, succeeded);
    if (succeeded) return 1;
    lua_pushstring(L, error->message);
    return 2;
}

static int write_file(lua_State *L) {
    Error error;
    size_t size;
    const char *path = check_path(L, 1), *bytes = luaL_checklstring(L, 2, &size);
    return push_outcome(L, saves_write(path, bytes, size, &error), &error);
}

static int create_directory(lua_State *L) {
    Error error;
    return push_outcome(L, saves_make_folder(check_path(L, 1), &error), &error);
}

static int remove_file(lua_State *L) {
    Error error;
    return push_outcome(L, saves_remove(check_path(L, 1), &error), &error);
}

static int get_info(lua_State *L) {
    static const char *const kinds[] = {"file", "directory", "other", NULL}; // from FILE_PLAIN on
    FileInfo info = files_info(check_path(L, 1));
    int kind = (int)info.kind - FILE_PLAIN;
    int wanted = lua_isnoneornil(L, 2) ? kind : check_choice(L, 2, kinds, -1);
    if (info.kind == FILE_ABSENT || kind != wanted) return push_nil(L);
    lua_createtable(L, 0, 3);
    store_string(L, "type", kinds[kind]);
    store_integer(L, "size", (lua_Integer)info.size);
    store_integer(L, "modtime", info.modified);
    return 1;
}

typedef struct {
    ARRAY(char) names; // each ends with a NUL
    size_t count;
    bool failed;
} Listing;

static void add_name(void *context, const char *name) {
    Listing *listing = context;
    size_t size = strlen(name) + 1;
    listing->failed = listing->failed || !array_reserve(&listing->names, size);
    if (listing->failed) return;
    memcpy(listing->names.items + listing->names.count, name, size);
    listing->names.count += size;
    listing->count++;
}

static int push_listing(lua_State *L) {
    const Listing *listing = lua_touserdata(L, 1);
    api_check_memory(L, !listing->failed);
    const char **sorted = api_push_scratch(L, listing->count, sizeof *sorted);
    for (size_t i = 0; i < listing->count; i++)
        sorted[i] = i ? strchr(sorted[i - 1], '\0') + 1 : listing->names.items;
    names_sort(sorted, listing->count);
    lua_newtable(L);
    lua_Integer length = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (i && strcmp(sorted[i - 1], sorted[i]) == 0) continue;
        lua_pushstring(L, sorted[i]);
        lua_rawseti(L, -2, ++length);
    }
    return 1;
}

static int get_directory_items(lua_State *L) {
    Listing listing = {0};
    files_list(check_path(L, 1), add_name, &listing);
    api_push_then_free(L, push_listing, &listing, listing.names.items);
    return 1;
}

static int get_save_directory(lua_State *L) {
    lua_pushstring(L, saves_folder());
    return 1;
}

static int get_output(lua_State *L) {
    lua_pushstring(L, outputs_folder());
    return 1;
}

void api_open_filesystem(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", read_file},
        {"write", write_file},
        {"createDirectory", create_directory},
        {"remove", remove_file},
        {"getInfo", get_info},
        {"getDirectoryItems", get_directory_items},
        {"getSaveDirectory", get_save_directory},
        {"getOutput", get_output},
        {NULL, NULL},
    };
    api_register(L, "filesystem", functions);
}

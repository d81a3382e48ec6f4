// The table that boot.lua gets as its argument; scripts/lib/host/privileges.lua describes it.
// The privileges that widen what can be read end when boot.lua returns, before any game's code has
// run.
#include "host/host.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/names.h"
#include "api/core/results.h"
#include "api/graphics/image.h"
#include "api/system/input.h"
#include "base/memory.h"
#include "host/export_privileges.h"
#include "platform/files/folder.h"
#include "platform/input/input.h"
#include "platform/window.h"

static void store_list(lua_State *L, const char *name, const char *const texts[], int most) {
    lua_newtable(L);
    for (int i = 0; i < most && texts[i]; i++) {
        lua_pushstring(L, texts[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, name);
}

// For a fault in what the user asked for, which no line of Lua has caused.
static int check(lua_State *L, bool succeeded, const Error *error) {
    if (succeeded) return 0;
    lua_pushfstring(L, "engine: %s", error->message);
    return lua_error(L);
}

static void check_unsealed(lua_State *L) {
    if (host.sealed) luaL_error(L, "the game's files are settled");
}

static const char *check_unsealed_path(lua_State *L) {
    check_unsealed(L);
    return check_path(L, 1);
}

static int mount(lua_State *L) {
    static const char *const kinds[] = {"game", "mod", NULL};
    Error error;
    const char *root = check_unsealed_path(L);
    return check(L, files_mount(LAYER_GAME + check_choice(L, 2, kinds, -1), root, &error), &error);
}

static int mount_bundle(lua_State *L) {
    Error error;
    check_unsealed(L);
    return check(L, files_mount_bundled_game(&error), &error);
}

static int grant(lua_State *L) {
    Error error;
    return check(L, files_grant(check_unsealed_path(L), lua_toboolean(L, 2), &error), &error);
}

static int follow_links(lua_State *L) {
    check_unsealed(L);
    files_follow_links(lua_toboolean(L, 1));
    return 0;
}

static int end_grants(lua_State *L) {
    (void)L;
    files_end_grants();
    return 0;
}

static int explain_absence(lua_State *L) {
    files_explain_absence(luaL_checkstring(L, 1));
    return 0;
}

static const char *optional_path(lua_State *L, int index) {
    return luaL_opt(L, check_path, index, NULL);
}

static int select_saves(lua_State *L) {
    Error error;
    Identity identity = {
        check_path(L, 1), optional_path(L, 2), {optional_path(L, 3), optional_path(L, 4)}};
    if (recorded_saves_select(&host.source.saves, &identity, &error)) return 0;
    lua_pushstring(L, error.message);
    return 1;
}

static int resolve(lua_State *L) {
    Path real;
    if (!system_real_path(check_unsealed_path(L), &real)) return 0;
    lua_pushstring(L, real.text);
    lua_pushboolean(L, system_file_info(real.text).kind == FILE_FOLDER);
    return 2;
}

static int is_private(lua_State *L) {
    bool is_guarded = !host.options.trusted || host.options.export;
    lua_pushboolean(L, is_guarded && folder_is_private(check_unsealed_path(L)));
    return 1;
}

static int is_granted(lua_State *L) {
    lua_pushboolean(L, files_is_granted(check_path(L, 1)));
    return 1;
}

static int get_layers(lua_State *L) {
    static const char *const kinds[] = {"stock", "game", "mod", "saves"};
    lua_newtable(L);
    for (size_t i = 0; files_layer(i); i++) {
        lua_newtable(L);
        store_string(L, "kind", kinds[files_layer(i)->kind]);
        store_string(L, "root", files_layer(i)->root);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int read_layer(lua_State *L) {
    FileData data;
    Error error;
    size_t index = check_index(L, 1, MOST_MODS + 3);
    luaL_argcheck(L, files_layer(index), 1, "no such layer");
    check(L, files_read_layer(index, check_path(L, 2), &data, &error), &error);
    if (!data.bytes) return 0;
    api_push_bytes(L, data);
    return 1;
}

static int exit_with(lua_State *L) {
    host.status = (int)check_range(L, 1, 0, 255);
    host.next = NEXT_EXIT;
    return 0;
}

static int restart_with(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    char *copy = memory_duplicate(text, size, 1);
    api_check_memory(L, copy);
    memory_free(host.handover.bytes);
    host.handover = (FileData){copy, size};
    host.next = NEXT_SCRIPT;
    return 0;
}

static int set_frame_limit(lua_State *L) {
    double limit = luaL_checknumber(L, 1);
    luaL_argcheck(L, limit >= 1, 1, "must be 1 or more");
    if (host.options.headless && !host.options.frames) host.source.frame_limit = limit;
    api_push_number(L, host.source.frame_limit);
    return 1;
}

static int pass_clock(lua_State *L) {
    lua_pushnumber(L, source_pass_clock(&host.source, luaL_checknumber(L, 1)));
    return 1;
}

static int hide_input(lua_State *L) {
    input.hidden = lua_toboolean(L, 1);
    return 0;
}

static int set_icon(lua_State *L) {
    window_set_icon(image_finished(L, check_image(L, 1)));
    return 0;
}

// The keys for these two are in recordings, but the player took those pictures then.
static int take_screenshot(lua_State *L) {
    if (!host.options.replay) path_format(&host.capture.screenshot_name, "%s", check_path(L, 1));
    return 0;
}

static int toggle_clip(lua_State *L) {
    if (!host.options.replay) capture_toggle_clip(&host.capture, check_path(L, 1));
    return 0;
}

int host_push_frame_times(lua_State *L) {
    lua_pushnumber(L, host.times.lua);
    lua_pushnumber(L, host.times.visibility);
    lua_pushnumber(L, host.times.shading);
    lua_pushnumber(L, host.times.showing);
    return 4;
}

static int get_times(lua_State *L) {
    int count = host_push_frame_times(L);
    lua_pushinteger(L, (lua_Integer)memory_used());
    return count + 1;
}

static int suggest(lua_State *L) {
    Suggestion suggestion = {.typed = luaL_checkstring(L, 1)};
    luaL_checktype(L, 2, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING) suggestion_consider(&suggestion, lua_tostring(L, -2));
    lua_pushstring(L, suggestion.best);
    return 1;
}

static int raise_out_of_memory(lua_State *L) {
    api_check_memory(L, false);
    return 0;
}

int host_push_privileges(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"mount", mount},
        {"mountBundle", mount_bundle},
        {"grant", grant},
        {"followLinks", follow_links},
        {"endGrants", end_grants},
        {"selectSaves", select_saves},
        {"explainAbsence", explain_absence},
        {"resolve", resolve},
        {"isPrivate", is_private},
        {"isGranted", is_granted},
        {"getLayers", get_layers},
        {"readLayer", read_layer},
        {"exit", exit_with},
        {"restart", restart_with},
        {"setFrameLimit", set_frame_limit},
        {"passClock", pass_clock},
        {"hideInput", hide_input},
        {"setIcon", set_icon},
        {"takeScreenshot", take_screenshot},
        {"toggleClip", toggle_clip},
        {"getTimes", get_times},
        {"suggest", suggest},
        {"raiseOutOfMemory", raise_out_of_memory},
        {NULL, NULL},
    };
    const Options *options = &host.options;
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    if (options->pack || options->export) export_privileges_add(L);
    store_list(L, "operands", (const char *const *)options->operands, options->operand_count);
    store_list(L, "mods", options->mods, MOST_MODS);
    store_string(L, "version", ENGINE_VERSION);
    store_string(L, "gif", options->gif);
    store_string(L, "recording", options->record ? options->record : options->replay);
    store_string(L, "new", options->new_game);
    store_string(L, "pack", options->pack);
    store_string(L, "export", options->export);
    store_boolean(L, "isExported", options->is_exported);
    store_boolean(L, "notices", options->notices);
    store_integer(L, "seed", (lua_Integer)host.source.header.seed);
    lua_pushlstring(L, host.handover.bytes, host.handover.size);
    lua_setfield(L, -2, "handover");
    return 1;
}

// Calls run in a coroutine of their own. One that fails keeps its stack, so even running out of
// memory, for which Lua calls no message handler, can be traced to a line.
#include "host/script.h"

#include "api/core/files.h"
#include "api/core/heap.h"
#include "api/system/input.h"
#include "host/sandbox.h"
#include "host/watchdog.h"

#include <string.h>

#define BOOT_SCRIPT "scripts/lib/boot.lua"

static const char handlers_key, thread_key;

typedef struct {
    bool trusted;
    lua_CFunction push_host;
} Boot;

static int make_thread(lua_State *L) {
    Script *script = lua_touserdata(L, 1);
    lua_State *thread = lua_newthread(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &thread_key);
    script->thread = thread;
    return 0;
}

static bool protect(Script *script, lua_CFunction function) {
    lua_State *L = script->state;
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, script);
    watchdog_enter(L);
    bool succeeded = lua_pcall(L, 1, 0, 0) == LUA_OK;
    watchdog_leave();
    if (!succeeded) {
        const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error";
        fprintf(stderr, "engine: %s\n", message);
    }
    lua_settop(L, 0);
    return succeeded;
}

static bool resume(Script *script, lua_CFunction function, void *context) {
    lua_State *thread = script->thread;
    int results;
    lua_pushcfunction(thread, function);
    lua_pushlightuserdata(thread, context);
    watchdog_enter(thread);
    bool succeeded = lua_resume(thread, NULL, 1, &results) == LUA_OK;
    watchdog_leave();
    script->answer = succeeded && results && lua_toboolean(thread, -1);
    if (succeeded) lua_settop(thread, 0);
    return succeeded;
}

static int run_boot(lua_State *L) {
    const Boot *boot = lua_touserdata(L, 1);
    FileData source;
    Error error;
    sandbox_open(L, boot->trusted);
    // Only the stock layer is there yet.
    if (!files_read_layer(0, BOOT_SCRIPT, &source, &error)) api_raise(L, &error);
    api_push_bytes(L, source);
    if (luaL_loadbufferx(L, lua_tostring(L, -1), source.size, "@" BOOT_SCRIPT, "t") != LUA_OK)
        return lua_error(L);
    lua_pushcfunction(L, boot->push_host);
    lua_call(L, 0, 1);
    sandbox_push_printed(L);
    lua_setfield(L, -2, "printed");
    lua_call(L, 1, 1);
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &handlers_key);
    return 0;
}

bool script_open(Script *script, bool trusted, lua_CFunction push_host) {
    script->state = sandbox_create(&script->api);
    return script->state && protect(script, make_thread) &&
           resume(script, run_boot, &(Boot){trusted, push_host});
}

static void push_handler(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &handlers_key);
    lua_getfield(L, -1, name);
}

static int call_handler(lua_State *L) {
    const Call *call = lua_touserdata(L, 1);
    push_handler(L, call->handler);
    int top = lua_gettop(L);
    if (call->event) api_push_event(L, call->event);
    if (call->number) lua_pushnumber(L, *call->number);
    lua_call(L, lua_gettop(L) - top, 1);
    return 1;
}

bool script_call(Script *script, Call call) {
    return resume(script, call_handler, &call);
}

static bool is_hosts(const char *place) {
    return strncmp(place, BOOT_SCRIPT, strlen(BOOT_SCRIPT)) == 0 ||
           path_within("scripts/lib/host", place);
}

// Pushes "file:line: " for the innermost line of the script's own code, or "".
static void push_place(lua_State *L, lua_State *failed) {
    enum { DEEPEST_SEARCH = 50 };
    lua_Debug frame;
    for (int level = 0; level < DEEPEST_SEARCH && lua_getstack(failed, level, &frame); level++) {
        lua_getinfo(failed, "Sl", &frame);
        if (frame.currentline <= 0 || is_hosts(frame.short_src)) continue;
        lua_pushfstring(L, "%s:%d: ", frame.short_src, frame.currentline);
        return;
    }
    lua_pushliteral(L, "");
}

static int describe_value(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    return 1;
}

static const char *push_message(lua_State *L, const Script *script) {
    lua_State *failed = script->thread;
    lua_pushcfunction(L, describe_value);
    lua_xmove(failed, L, 1);
    bool is_text = lua_type(L, -1) == LUA_TSTRING;
    if (lua_status(failed) == LUA_ERRMEM) {
        lua_pushstring(L, script->out_of_memory->message);
        is_text = false;
    } else if (lua_pcall(L, 1, 1, 0) != LUA_OK) {
        lua_pushliteral(L, "an error value that cannot be shown");
    }
    if (!is_text) {
        push_place(L, failed);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

// Pushes the traceback without the host's own calls, or "" if it has no others.
static const char *push_traceback(lua_State *L, lua_State *failed) {
    luaL_traceback(L, failed, NULL, 0);
    const char *text = lua_tostring(L, -1), *end = text;
    for (const char *line = text; (line = strstr(line, "\n\t"));) {
        line += 2;
        if (!is_hosts(line) && strncmp(line, "[C]", 3) != 0 && strncmp(line, "(...tail", 8) != 0)
            end = line + strcspn(line, "\n");
    }
    lua_pushlstring(L, text, (size_t)(end - text));
    lua_remove(L, -2);
    return lua_tostring(L, -1);
}

// Leaves the message and the traceback on the stack.
static int print_failure(lua_State *L) {
    const Script *script = lua_touserdata(L, 1);
    const char *message = push_message(L, script);
    const char *traceback = push_traceback(L, script->thread);
    fprintf(stderr, "%s\n%s%s", message, traceback, *traceback ? "\n" : "");
    return 0;
}

static int show_failure(lua_State *L) {
    print_failure(L);
    push_handler(L, "failed");
    lua_rotate(L, -4, 2);
    // The failed thread is dropped as it stands: closing its variables would run the script again.
    make_thread(L);
    lua_call(L, 2, 0);
    return 0;
}

bool script_report(Script *script, const Error *out_of_memory, bool show) {
    script->out_of_memory = out_of_memory;
    if (script->thread) return protect(script, show ? show_failure : print_failure) && show;
    fprintf(stderr, "engine: %s\n", out_of_memory->message);
    return false;
}

void script_close(Script *script) {
    // Finalizers run here, and may never return.
    watchdog_enter(NULL);
    if (script->state) heap_close(script->state);
    watchdog_leave();
    script->state = script->thread = NULL;
}

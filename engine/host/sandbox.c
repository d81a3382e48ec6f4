// The standard library is opened whole and then cut down to lists of what is allowed, so that
// whatever a later Lua adds stays out.
#include "host/sandbox.h"

#include "api/core/arguments.h"
#include "api/core/heap.h"
#include "api/core/key_order.h"
#include "api/core/modules.h"
#include "api/core/names.h"
#include "api/core/table_sort.h"
#include "base/memory.h"
#include "host/host.h"
#include "host/watchdog.h"

#include <lualib.h>
#include <string.h>

// Each name has a space on both sides.
static const struct {
    const char *table, *names;
} ALLOWED[] = {
    {"coroutine", " close create isyieldable resume running status wrap yield "},
    {"math", " abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min"
             " mininteger modf pi rad random randomseed sin sqrt tan tointeger type ult "},
    {"os", " clock date difftime time "},
    {"package", " loaded preload searchers "},
    {"string", " byte char find format gmatch gsub len lower match pack packsize rep reverse sub"
               " unpack upper "},
    {"table", " concat insert move pack remove sort unpack "},
    {"utf8", " char charpattern codepoint codes len offset "},
    {LUA_GNAME, " _G _VERSION assert collectgarbage coroutine error getmetatable ipairs load math"
                " next os package pairs pcall print rawequal rawget rawlen rawset require select"
                " setmetatable string table tonumber tostring type utf8 warn xpcall "},
};

static bool warnings_are_off;

static void print_warning(void *context, const char *piece, int continues) {
    static bool within;
    (void)context;
    if (!within && !continues && *piece == '@') { // a control message
        if (strcmp(piece, "@off") == 0) warnings_are_off = true;
        if (strcmp(piece, "@on") == 0) warnings_are_off = false;
        return;
    }
    if (!warnings_are_off)
        fprintf(stderr, "%s%s%s", within ? "" : "warning: ", piece, continues ? "" : "\n");
    within = continues;
}

void sandbox_push_printed(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "engine.printed");
}

// Lua's print, which also leaves the line for the console, whenever that is first opened.
static int print_and_keep(lua_State *L) {
    enum { MOST_LINES = 500, LONGEST_LINE = 4000 };
    int count = lua_gettop(L);
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&buffer, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&buffer);
    }
    fwrite(luaL_buffaddr(&buffer), 1, luaL_bufflen(&buffer), stdout);
    putchar('\n');
    fflush(stdout);
    sandbox_push_printed(L);
    lua_getfield(L, -1, "count");
    lua_Integer number = lua_tointeger(L, -1) + 1;
    lua_pushlstring(L, luaL_buffaddr(&buffer), MIN(luaL_bufflen(&buffer), LONGEST_LINE));
    lua_rawseti(L, -3, number);
    lua_pushnil(L);
    lua_rawseti(L, -3, number - MOST_LINES);
    lua_pushinteger(L, number);
    lua_setfield(L, -3, "count");
    return 0;
}

lua_State *sandbox_create(Api *api) {
    lua_State *L = heap_open();
    if (!L) return NULL;
    *(Api **)lua_getextraspace(L) = api;
    warnings_are_off = false;
    lua_setwarnf(L, print_warning, NULL);
    return L;
}

// Clears the other fields of the table on top, and pops it.
static void keep_only(lua_State *L, const char *names) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        bool allowed = strstr(names, lua_pushfstring(L, " %s ", lua_tostring(L, -2)));
        lua_pop(L, 1);
        if (allowed) continue;
        lua_pushnil(L);
        lua_setfield(L, -4, lua_tostring(L, -3));
    }
    lua_pop(L, 1);
}

// Bytecode is not checked by Lua, so it could do anything.
static int load_text(lua_State *L) {
    lua_settop(L, MAX(lua_gettop(L), 3));
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

static void restrict_library(lua_State *L) {
    lua_getglobal(L, "package");
    lua_createtable(L, 2, 0);
    lua_getfield(L, -2, "searchers");
    lua_rawgeti(L, -1, 1); // the one for package.preload; the others open real files
    lua_rawseti(L, -3, 1);
    lua_pop(L, 1);
    lua_setfield(L, -2, "searchers");
    lua_getfield(L, -1, "loaded");
    keep_only(L, " _G coroutine math os package string table utf8 ");
    lua_pop(L, 1);
    for (size_t i = 0; i < COUNT_OF(ALLOWED); i++) {
        lua_getglobal(L, ALLOWED[i].table);
        keep_only(L, ALLOWED[i].names);
    }
    lua_getglobal(L, "load");
    lua_pushcclosure(L, load_text, 1);
    lua_setglobal(L, "load");
}

static int fail_after(lua_State *L) {
    size_t nth = (size_t)check_range(L, 1, 0, LUA_MAXINTEGER);
    lua_pushinteger(L, (lua_Integer)memory_fail_after(nth));
    return 1;
}

static int get_memory_used(lua_State *L) {
    api_check_memory(L, renderer_trim(api_of(L)->renderer)); // workers' scratch grows by chance
    lua_pushinteger(L, (lua_Integer)memory_used());
    return 1;
}

static void guard_modules(lua_State *L) {
    lua_getglobal(L, "engine");
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
        const char *name = lua_pushfstring(L, "engine.%s", lua_tostring(L, -2));
        if (lua_istable(L, -2)) names_guard_table(L, -2, name);
    }
    lua_pop(L, 1);
}

void sandbox_open(lua_State *L, bool trusted) {
    static const luaL_Reg testing[] = {
        {"failAfter", fail_after},
        {"getMemoryUsed", get_memory_used},
        {"getFrameTimes", host_push_frame_times},
        {NULL, NULL},
    };
    static const luaL_Reg filled_in_lua[] = {{NULL, NULL}};
    heap_start_reclaiming(L);
    luaL_openlibs(L);
    lua_register(L, "print", print_and_keep);
    lua_getglobal(L, "table");
    lua_pushcfunction(L, table_sort);
    lua_setfield(L, -2, "sort");
    lua_pop(L, 1);
    lua_getglobal(L, "coroutine");
    watchdog_follow_coroutines(L);
    lua_pop(L, 1);
    if (trusted)
        api_register(L, "testing", testing);
    else
        restrict_library(L);
    api_register(L, "event", filled_in_lua);
#define OPEN_MODULE(name) api_open_##name(L);
    API_MODULES(OPEN_MODULE)
#undef OPEN_MODULE
    guard_modules(L);
    key_order_open(L);
}

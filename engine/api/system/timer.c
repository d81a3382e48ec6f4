// The real clock of engine.timer. The functions that follow the time steps are in Lua.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "base/clock.h"
#include "platform/system.h"

// A longer sleep could not be told from a hang.
static const double LONGEST_SLEEP = 1;

static int get_time(lua_State *L) {
    lua_pushnumber(L, clock_seconds() - lua_tonumber(L, lua_upvalueindex(1)));
    return 1;
}

static int sleep_for(lua_State *L) {
    double seconds = check_finite(L, 1);
    luaL_argcheck(L, seconds <= LONGEST_SLEEP, 1, "at most 1 second");
    system_sleep(seconds);
    return 0;
}

void api_open_timer(lua_State *L) {
    static const luaL_Reg functions[] = {{"getTime", get_time}, {"sleep", sleep_for}, {NULL, NULL}};
    api_push_module(L, "timer");
    lua_pushnumber(L, clock_seconds());
    luaL_setfuncs(L, functions, 1);
    lua_pop(L, 1);
}

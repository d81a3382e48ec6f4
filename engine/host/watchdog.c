// A hook that is always set would slow Lua down by half. So the system's ticks are counted in
// each call, and a hook is set only on one that has run long. Hooks do not run in finalizers,
// error handlers or C functions, so a second deadline ends the process from the tick itself.
#include "host/watchdog.h"

#include "base/numbers.h"
#include "platform/system.h"
#include "platform/window.h"

#include <lauxlib.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    PATIENT_TICKS = 20,      // how long a call may run on once the user wants to leave
    GRACE_TICKS = 12,        // from the first deadline to the second
    DEEPEST_COROUTINES = 60, // some Lua 5.4 releases overflow the C stack on nested closes
    SIGNAL_STATUS = 128,
    BYTES_A_LIMIT = 64 << 20,
    MOST_EXTRA_LIMITS = 64,
};

typedef enum { RUNNING, OVERDUE, USER_LEAVING } Verdict;

static struct {
    int limit_ticks, depth;
    char complaint[128];
    double excused_seconds;
    _Atomic(lua_State *) thread;
    atomic_int inside, ticks, extra_limits, excused_ticks, verdict, verdict_tick, signal;
} watchdog;

static void pass_verdict(Verdict verdict) {
    if (watchdog.verdict != RUNNING) return;
    watchdog.verdict_tick = watchdog.ticks;
    watchdog.verdict = verdict;
}

// The innermost line of Lua that the thread is in. It does not allocate.
static bool find_line(lua_State *L, lua_Debug *frame) {
    for (int level = 0; lua_getstack(L, level, frame); level++)
        if (lua_getinfo(L, "Sl", frame) && frame->currentline > 0) return true;
    return false;
}

// After a verdict the hook stays set, so that the code after a pcall is stopped as well.
static void hook(lua_State *L, lua_Debug *frame) {
    if (watchdog.verdict == RUNNING) {
        lua_sethook(L, NULL, 0, 0);
        if (watchdog.ticks < PATIENT_TICKS || !window_close_requested()) return;
        pass_verdict(USER_LEAVING);
    }
    lua_sethook(L, hook, LUA_MASKCOUNT, 1);
    find_line(L, frame);
    lua_pushfstring(L, "%s:%d: %s", frame->short_src, frame->currentline,
                    watchdog.verdict == OVERDUE ? watchdog.complaint : "interrupted");
    lua_error(L);
}

static void complain_at(const char *place) {
    char words[LUA_IDSIZE + 16 + sizeof watchdog.complaint];
    snprintf(words, sizeof words, "%s%s\n", place, watchdog.complaint);
    system_end_process(1, words);
}

static void complain(void) {
    complain_at("");
}

static void end_process(void) {
    if (watchdog.verdict == USER_LEAVING)
        system_end_process(watchdog.signal ? SIGNAL_STATUS + watchdog.signal : 0, "");
    // The tick may have caught Lua moving its stack. Then the line is lost, but no more.
    system_catch_crash(complain);
    lua_Debug frame;
    char place[LUA_IDSIZE + 16] = "";
    if (watchdog.thread && find_line(watchdog.thread, &frame))
        snprintf(place, sizeof place, "%s:%d: ", frame.short_src, frame.currentline);
    complain_at(place);
}

// How many ticks the present call may take, or 0 for any number.
static int allowed_ticks(void) {
    return watchdog.limit_ticks * (1 + watchdog.extra_limits) + watchdog.excused_ticks;
}

static void note_call(CallEvent event) {
    int ticks = allowed_ticks();
    system_note_call(event, ticks ? (double)(ticks + GRACE_TICKS) / TICKS_A_SECOND : 0);
}

// Ticks are counted rather than timed, so a suspended process is not found overdue on waking.
static void on_tick(void) {
    if (!watchdog.inside) return;
    int ticks = ++watchdog.ticks;
    if (watchdog.limit_ticks && ticks > allowed_ticks()) pass_verdict(OVERDUE);
    if (watchdog.signal && ticks >= PATIENT_TICKS) pass_verdict(USER_LEAVING);
    bool judged = watchdog.verdict != RUNNING;
    if (judged && ticks - watchdog.verdict_tick >= GRACE_TICKS) end_process();
    lua_State *thread = watchdog.thread;
    if (thread && (judged || (ticks >= PATIENT_TICKS && window_is_open())))
        lua_sethook(thread, hook, LUA_MASKCOUNT, 1);
}

static void on_interrupt(int signal_number) {
    watchdog.signal = signal_number;
    system_start_ticks();
}

void watchdog_start(double limit, bool has_window) {
    watchdog.limit_ticks = (int)ceil(limit * TICKS_A_SECOND);
    snprintf(watchdog.complaint, sizeof watchdog.complaint,
             "the script ran past the time limit of %g s (--time-limit raises it)", limit);
    system_watch((Watcher){on_tick, on_interrupt, watchdog.complaint});
    if (limit > 0 || has_window) system_start_ticks();
}

void watchdog_enter(lua_State *thread) {
    watchdog.ticks = watchdog.excused_ticks = 0;
    watchdog.excused_seconds = 0;
    watchdog.verdict = RUNNING;
    watchdog.thread = thread;
    watchdog.inside = true;
    note_call(CALL_ENTERED);
}

// Only the largest file counts, so that reading in a loop cannot keep a call alive.
void watchdog_allow_for_file(uint64_t size) {
    int extra = (int)MIN(size / BYTES_A_LIMIT, MOST_EXTRA_LIMITS);
    if (extra <= watchdog.extra_limits) return;
    watchdog.extra_limits = extra;
    if (watchdog.inside) note_call(CALL_EXTENDED);
}

// The bound is there so that a loop of such work still ends.
bool watchdog_excuse(double seconds, Error *error) {
    watchdog.excused_seconds += seconds;
    watchdog.excused_ticks = (int)MIN(ceil(watchdog.excused_seconds * TICKS_A_SECOND),
                                      (double)watchdog.limit_ticks * MOST_EXTRA_LIMITS);
    if (watchdog.inside) note_call(CALL_EXTENDED);
    if (watchdog.signal || window_close_requested()) pass_verdict(USER_LEAVING);
    return watchdog.verdict == RUNNING ||
           fail(error, "%s", watchdog.verdict == OVERDUE ? watchdog.complaint : "interrupted");
}

void watchdog_leave(void) {
    watchdog.inside = false;
    watchdog.thread = NULL;
    note_call(CALL_LEFT);
}

int watchdog_signal(void) {
    return watchdog.signal;
}

bool watchdog_user_stopped(void) {
    return watchdog.verdict == USER_LEAVING;
}

// Calls the function in upvalue 1, which enters the thread in upvalue 2 or else in argument 1.
// Hooks belong to one thread, so the tick has to know which is running.
static int call_entering(lua_State *L) {
    lua_State *entered = lua_tothread(L, lua_upvalueindex(2)), *outer = watchdog.thread;
    if (!entered) {
        entered = lua_tothread(L, 1);
        luaL_argexpected(L, entered, 1, "coroutine");
    }
    if (watchdog.depth == DEEPEST_COROUTINES)
        return luaL_error(L, "coroutines are nested more than %d deep", DEEPEST_COROUTINES);
    // The thread stays on this stack, so that it cannot be collected while the tick knows it.
    lua_pushvalue(L, lua_gettop(L) ? 1 : lua_upvalueindex(2));
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_rotate(L, 1, 2);
    watchdog.depth++;
    watchdog.thread = entered;
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    watchdog.thread = outer;
    watchdog.depth--;
    if (watchdog.verdict != RUNNING) lua_sethook(L, hook, LUA_MASKCOUNT, 1);
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_getupvalue(L, -1, 1); // its thread
    lua_pushcclosure(L, call_entering, 2);
    return 1;
}

void watchdog_follow_coroutines(lua_State *L) {
    static const luaL_Reg wrappers[] = {
        {"resume", call_entering}, {"close", call_entering}, {"wrap", wrap}};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        lua_getfield(L, -1, wrappers[i].name);
        lua_pushcclosure(L, wrappers[i].func, 1);
        lua_setfield(L, -2, wrappers[i].name);
    }
}

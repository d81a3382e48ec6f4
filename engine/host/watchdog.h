// Stops a script that runs too long, and one that ignores Ctrl-C or the window's close button.
#pragma once

#include "base/error.h"

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

// `limit` is the seconds allowed between enter and leave, or 0 for no limit.
void watchdog_start(double limit, bool has_window);
// `thread` is the one about to run, or NULL for work that only the second deadline can end.
void watchdog_enter(lua_State *thread);
// From now on gives each call more time, in proportion to a file that the user asked for.
void watchdog_allow_for_file(uint64_t size);
// Does not count time that the present call spent waiting for the engine's own long work, up to a
// bound. It fails if the call has to end.
bool watchdog_excuse(double seconds, Error *error);
void watchdog_leave(void);

// The signal that asked the engine to end, or 0.
int watchdog_signal(void);
// Whether the last call was stopped because the user wants to leave, through no fault of its own.
bool watchdog_user_stopped(void);

// Replaces the functions of the coroutine table on top of the stack that enter another thread.
void watchdog_follow_coroutines(lua_State *L);

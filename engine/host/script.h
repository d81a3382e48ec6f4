// One Lua state, from boot.lua to its close. The host calls only the handlers that boot.lua
// returns; they call the game. Every call is protected and watched.
#pragma once

#include "api/core/api.h"
#include "platform/input/event.h"

typedef struct {
    Api api;
    lua_State *state, *thread;
    bool answer;                // what the last handler returned
    const Error *out_of_memory; // during a report
} Script;

// A call of a handler, with an event or a number as its arguments if either is given.
typedef struct {
    const char *handler;
    const Event *event;
    const double *number;
} Call;

// Opens the library, and runs boot.lua on what `push_host` returns. The caller has filled in the
// host's part of `api`. After a failure, script_report says why.
bool script_open(Script *script, bool trusted, lua_CFunction push_host);
bool script_call(Script *script, Call call);
// After a failed call: prints the error. With `show` it also calls the handler `failed`, and
// returns whether that worked.
bool script_report(Script *script, const Error *out_of_memory, bool show);
void script_close(Script *script);

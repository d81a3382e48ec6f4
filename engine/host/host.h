// The program: it opens what the options ask for, and runs one script after another.
#pragma once

#include "host/capture.h"
#include "host/input/input_source.h"
#include "host/script.h"

// Seconds that the last frame spent on each part.
typedef struct {
    double lua, visibility, shading, showing;
} FrameTimes;

typedef enum { NEXT_FRAME, NEXT_SCRIPT, NEXT_EXIT } Next;

typedef struct {
    Options options;
    InputSource source;
    Capture capture;
    Script script;
    FrameTimes times;
    Next next;
    int status;
    bool failed;       // the error screen is up
    bool showed_error; // it has been up at some time
    bool aborted;      // by a fault that was not the script's
    bool sealed;       // a game's code has begun to run, so what it can read is settled
    FileData handover; // what one boot.lua leaves for the next
} Host;

extern Host host;

// The arguments must last until host_close. A failure here makes the first step the last.
void host_open(int count, char **arguments);
// Runs one frame, after loading a script if one is due. False when the run is over.
bool host_step(void);
// The seconds from the start of one step to the start of the next; 0 for no wait.
double host_step_period(void);
// Returns the exit status.
int host_close(void);
// Those four in a loop, for a system that lets a program wait.
int host_main(int count, char **arguments);

// For the host's own parts.

// Boots the script and loads its game.
void host_load_script(void);
// Delivers the events, then updates and draws, unless the script quits or switches.
void host_run_frame(void);
// Returns the table of privileges that boot.lua gets, and no script can reach.
int host_push_privileges(lua_State *L);
// Returns the four parts of host.times.
int host_push_frame_times(lua_State *L);
// Prints the error, and makes the run end with status 1.
void host_abort(const Error *error);

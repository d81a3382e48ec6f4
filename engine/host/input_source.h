// Where a frame's events and time step come from: the window, a recording, or nothing but a fixed
// step. Whatever passes through is written to --record.
#pragma once

#include "host/options.h"
#include "host/recording.h"
#include "platform/system.h"

typedef struct {
    const Options *options;
    RecordingHeader header;
    FileData replayed;
    RecordingReader reader;
    Entry next; // of a replay
    FILE *record;
    double dt, last_time;
    long frames;        // that have ended
    double frame_limit; // may be infinite
} Tape;

// Fills in `header`. A replay is checked from end to end before anything runs.
bool tape_open(Tape *tape, const Options *options, Error *error);
bool tape_close(Tape *tape, Error *error);

bool tape_is_over(const Tape *tape);
// False when the frame has no more events.
bool tape_next_event(Tape *tape, Event *event);
double tape_step(Tape *tape);
// Makes the time so far, which a load took, no part of the next step.
void tape_skip_time(Tape *tape);
// It fails if a replay's frame is not the one that was recorded.
bool tape_end_frame(Tape *tape, const Image *frame, Error *error);

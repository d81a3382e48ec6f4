// Where a frame's events and time step come from: the window, a recording, or nothing but a fixed
// step. Whatever passes through is written to --record.
#pragma once

#include "host/input/recorded_saves.h"
#include "host/options.h"
#include "platform/system.h"

typedef struct {
    const Options *options;
    RecordingHeader header;
    FileData replayed;
    RecordingReader reader;
    RecordingReader clocks; // looks for the next reading of a clock in this frame
    Entry next;             // of a replay
    enum { CHECK_STRICTLY, CHECK_AND_TELL, CHECK_NOTHING } checking; // a replay's checksums
    FILE *record;
    RecordedSaves saves;
    double dt, last_time;
    long frames;        // that have ended
    double frame_limit; // may be infinite
} InputSource;

// Fills in `header`. A replay is checked from end to end before anything runs.
bool source_open(InputSource *source, const Options *options, Error *error);
// A run that failed before its first frame leaves no recording.
bool source_close(InputSource *source, bool succeeded, Error *error);

bool source_is_over(const InputSource *source);
// False when the frame has no more events.
bool source_next_event(InputSource *source, Event *event);
// Before the first script loads: false when no more gamepads are plugged in.
bool source_next_gamepad(InputSource *source, Event *event);
double source_step(InputSource *source);
// Takes what a real clock says, and gives what it said at this point of the recording.
double source_pass_clock(InputSource *source, double reading);
// Makes the time so far, which a load took, no part of the next step.
void source_skip_time(InputSource *source);
// Counts a frame that was not drawn. Not for a run that is recorded or replayed.
void source_skip_frame(InputSource *source);
// It fails if a replay's frame is not the one that this renderer recorded.
bool source_end_frame(InputSource *source, const Image *frame, Error *error);

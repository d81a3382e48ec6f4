// Screenshots and GIFs: those that the options ask for, and those that the player takes.
#pragma once

#include "host/clip.h"
#include "host/options.h"
#include "platform/files/path.h"

typedef struct {
    Clip whole_run, clip;
    Path screenshot_name; // in the save folder; "" when none is wanted
    Path clip_path;
} Capture;

// Fails at once for an output that could not be written later.
bool capture_open(Capture *capture, const Options *options, Error *error);
bool capture_wants_frames(const Capture *capture, const Options *options);
// The player's captures report for themselves, and do not fail the run.
bool capture_frame(Capture *capture, const Options *options, const Image *frame, double dt,
                   Error *error);
// `name` is that of a new file in the save folder.
void capture_toggle_clip(Capture *capture, const char *name);
void capture_end_clip(Capture *capture);
// Writes what the options ask for. `last_frame` is NULL if the run failed before it had one.
bool capture_finish(Capture *capture, const Options *options, const Image *last_frame,
                    Error *error);

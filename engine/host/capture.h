// Screenshots and GIFs: those that the options ask for, and those that the player takes.
#pragma once

#include "formats/image/gif.h"
#include "host/options.h"
#include "platform/files/path.h"

typedef struct {
    Gif *whole_run, *clip;
    Path screenshot_name, clip_name; // in the save folder; "" when none is wanted
} Capture;

// The player's captures report for themselves, and do not fail the run.
bool capture_frame(Capture *capture, const Options *options, const Image *frame, double dt,
                   Error *error);
void capture_end_clip(Capture *capture);
// Writes what the options ask for. `last_frame` is NULL if the run failed before it had one.
bool capture_finish(Capture *capture, const Options *options, const Image *last_frame,
                    Error *error);

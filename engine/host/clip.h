// A GIF that is written as it is made. The file is a whole GIF after every write, so that a full
// disk or a kill costs only the last few frames.
#pragma once

#include "formats/image/gif.h"

#include <stdio.h>

typedef struct {
    FILE *file;                                 // NULL if the clip is not open
    bool (*admit)(uint64_t size, Error *error); // if set, it is asked before each write
    Gif *gif;
    bool can_seek;
    uint64_t size; // without the trailer; 0 until the file has a frame
} Clip;

// Takes over the file.
void clip_open(Clip *clip, FILE *file, bool (*admit)(uint64_t size, Error *error));
// After a failure, only clip_close may follow. These two errors name no path.
bool clip_add_frame(Clip *clip, const Image *frame, double seconds, Error *error);
bool clip_close(Clip *clip, Error *error);

// The text of a recording: a header, then each frame's events and the frame itself.
//
//   engine recording 1
//   seed 7
//   size 800 600 0            width, height, and whether the user fixed them
//   resolution 0 0 0
//   renderer 5d41402a         whose checksums these are, or "any"; the line may be absent
//   saves                     the game opens a save folder, which holds what follows
//   saved scores 12%0A        a path, with a slash after a folder's, and the bytes
//   keypressed w w 0          a callback's name and arguments; text is percent-encoded
//   clock 12.5                what a real clock said, each time that the frame asked
//   frame 0.016 1f2e3d4c5b6a7988   the time step, then the pixels' checksum or "-" for any
#pragma once

#include "platform/display.h"
#include "platform/input/event.h"

#include <stdio.h>

typedef struct {
    uint64_t seed;
    Display display;
    enum { RENDERER_UNKNOWN, RENDERER_NAMED, RENDERER_ANY } made_by;
    uint32_t renderer; // the identity of a named one
} RecordingHeader;

typedef struct {
    double dt;
    uint64_t checksum;
    bool checked;
} RecordedFrame;

typedef struct {
    Path path;
    const char *encoded; // within the recording
    size_t length;
} RecordedFile;

typedef struct {
    enum { ENTRY_END, ENTRY_EVENT, ENTRY_FRAME, ENTRY_CLOCK, ENTRY_SAVES, ENTRY_SAVED_FILE } kind;
    Event event;
    RecordedFrame frame;
    double clock;
    RecordedFile file;
} Entry;

// Start with `next` and `end` around the file's bytes, and `name` for messages.
typedef struct {
    const char *name, *next, *end;
    long line;
} RecordingReader;

bool recording_read_header(RecordingReader *reader, RecordingHeader *header, Error *error);
bool recording_read_entry(RecordingReader *reader, Entry *entry, Error *error);
// `bytes` has room for the file's encoded length. Returns their count.
size_t recording_decode_file(const RecordedFile *file, char *bytes);

void recording_write_header(FILE *file, const RecordingHeader *header);
void recording_write_event(FILE *file, const Event *event);
void recording_write_clock(FILE *file, double reading);
void recording_write_saves(FILE *file);
void recording_write_saved_file(FILE *file, const char *path, const char *bytes, size_t size);
void recording_write_frame(FILE *file, double dt, uint64_t checksum);

uint64_t recording_checksum(const Image *frame);

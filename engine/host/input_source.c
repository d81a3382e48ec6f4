#include "host/input_source.h"

#include "base/clock.h"
#include "base/memory.h"
#include "platform/files/files.h"
#include "platform/window.h"

#include <errno.h>
#include <string.h>

enum { DEFAULT_WIDTH = 800, DEFAULT_HEIGHT = 600 };

static const double HEADLESS_STEP = 1.0 / 60;
// After a stall the game slows down for a moment rather than leaping ahead.
static const double LONGEST_STEP = 0.25;

static void advance(Tape *tape) {
    Error checked_before;
    recording_read_entry(&tape->reader, &tape->next, &checked_before);
}

static bool open_replay(Tape *tape, const char *path, Error *error) {
    FileData *file = &tape->replayed;
    if (!system_read_file(path, file, error)) return false;
    tape->reader = (RecordingReader){path, file->bytes, file->bytes + file->size, 0};
    if (!recording_read_header(&tape->reader, &tape->header, error)) return false;
    RecordingReader ahead = tape->reader;
    do {
        if (!recording_read_entry(&ahead, &tape->next, error)) return false;
    } while (tape->next.kind != ENTRY_END);
    advance(tape);
    return true;
}

static Extent chosen(Size size, Extent otherwise) {
    return size.width ? (Extent){size.width, size.height, true} : otherwise;
}

static bool refuse_record(const Tape *tape, Error *error) {
    return fail(error, "cannot write %s: %s", tape->options->record, strerror(errno));
}

bool tape_open(Tape *tape, const Options *options, Error *error) {
    tape->options = options;
    tape->frame_limit = options->headless && !options->replay ? 1 : INFINITY;
    if (options->frames) tape->frame_limit = (double)options->frames;
    tape->header = (RecordingHeader){
        .seed = options->headless ? 0 : (uint64_t)(clock_seconds() * 1e6) & UINT32_MAX,
        .display = {chosen(options->size, (Extent){DEFAULT_WIDTH, DEFAULT_HEIGHT, false}),
                    chosen(options->resolution, (Extent){0})}};
    if (options->replay && !open_replay(tape, options->replay, error)) return false;
    if (!options->record) return true;
    tape->record = fopen(options->record, "we");
    if (!tape->record) return refuse_record(tape, error);
    recording_write_header(tape->record, &tape->header);
    return true;
}

bool tape_close(Tape *tape, Error *error) {
    memory_free(tape->replayed.bytes);
    if (!tape->record) return true;
    bool written = !ferror(tape->record);
    return (fclose(tape->record) == 0 && written) || refuse_record(tape, error);
}

bool tape_is_over(const Tape *tape) {
    if ((double)tape->frames >= tape->frame_limit) return true;
    return tape->options->replay && tape->next.kind == ENTRY_END;
}

static bool next_replayed(Tape *tape, Event *event) {
    while (window_poll(event)) {
    }
    if (tape->next.kind != ENTRY_EVENT) return false;
    *event = tape->next.event;
    advance(tape);
    return true;
}

// Only a real drop opens a file to scripts: a recording may come from anyone.
static bool next_real(Event *event) {
    Error out_of_memory; // the script then finds that it cannot read the file
    if (!window_poll(event)) return false;
    if (event->type == EVENT_FILE_DROPPED || event->type == EVENT_FOLDER_DROPPED)
        files_grant(event->texts[0].text, true, &out_of_memory);
    return true;
}

bool tape_next_event(Tape *tape, Event *event) {
    bool found = tape->options->replay ? next_replayed(tape, event) : next_real(event);
    if (found && tape->record) recording_write_event(tape->record, event);
    return found;
}

void tape_skip_time(Tape *tape) {
    tape->last_time = clock_seconds();
}

double tape_step(Tape *tape) {
    double before = tape->last_time;
    tape_skip_time(tape);
    tape->dt = MIN(tape->last_time - before, LONGEST_STEP);
    if (tape->options->headless) tape->dt = HEADLESS_STEP;
    if (tape->next.kind == ENTRY_FRAME) tape->dt = tape->next.frame.dt;
    return tape->dt;
}

bool tape_end_frame(Tape *tape, const Image *frame, Error *error) {
    RecordedFrame recorded = tape->next.frame;
    bool checked = tape->next.kind == ENTRY_FRAME && recorded.checked;
    uint64_t checksum = checked || tape->record ? recording_checksum(frame) : 0;
    tape->frames++;
    if (tape->record) recording_write_frame(tape->record, tape->dt, checksum);
    if (checked && checksum != recorded.checksum)
        return fail(error, "%s:%ld: frame %ld differs from the recording", tape->reader.name,
                    tape->reader.line, tape->frames);
    if (tape->options->replay) advance(tape);
    return true;
}

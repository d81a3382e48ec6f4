#include "host/input/input_source.h"

#include "base/clock.h"
#include "base/memory.h"
#include "host/renderer_identity.h"
#include "platform/files/files.h"
#include "platform/files/outputs.h"
#include "platform/window.h"

#include <errno.h>
#include <string.h>

enum { DEFAULT_WIDTH = 800, DEFAULT_HEIGHT = 600 };

static const double HEADLESS_STEP = 1.0 / 60;
// After a stall the game slows down for a moment rather than leaping ahead.
static const double LONGEST_STEP = 0.25;

static void advance(InputSource *source) {
    Error checked_before;
    do
        recording_read_entry(&source->reader, &source->next, &checked_before);
    while (source->next.kind == ENTRY_CLOCK || source->next.kind == ENTRY_SAVES ||
           source->next.kind == ENTRY_SAVED_FILE);
}

static bool open_replay(InputSource *source, const char *path, Error *error) {
    FileData *file = &source->replayed;
    if (!outputs_note_input(path, error) || !system_read_file(path, file, error)) return false;
    source->reader = (RecordingReader){path, file->bytes, file->bytes + file->size, 0};
    if (!recording_read_header(&source->reader, &source->header, error)) return false;
    RecordingReader ahead = source->clocks = source->saves.replayed = source->reader;
    do {
        if (!recording_read_entry(&ahead, &source->next, error)) return false;
    } while (source->next.kind != ENTRY_END);
    advance(source);
    return true;
}

static Extent chosen(Size size, Extent otherwise) {
    return size.width ? (Extent){size.width, size.height, true} : otherwise;
}

static bool refuse_record(const InputSource *source, Error *error) {
    return fail(error, "cannot write %s: %s", source->options->record, strerror(errno));
}

static void settle_renderer(InputSource *source) {
    RecordingHeader *header = &source->header;
    uint32_t own = renderer_identity();
    bool same = header->made_by == RENDERER_NAMED && header->renderer == own;
    source->checking = same || header->made_by == RENDERER_ANY ? CHECK_STRICTLY : CHECK_AND_TELL;
    header->made_by = RENDERER_NAMED;
    header->renderer = own;
}

bool source_open(InputSource *source, const Options *options, Error *error) {
    source->options = options;
    source->frame_limit = options->headless && !options->replay ? 1 : INFINITY;
    if (options->frames) source->frame_limit = (double)options->frames;
    source->header = (RecordingHeader){
        .seed = options->headless ? 0 : (uint64_t)(clock_seconds() * 1e6) & UINT32_MAX,
        .display = {chosen(options->size, (Extent){DEFAULT_WIDTH, DEFAULT_HEIGHT, false}),
                    chosen(options->resolution, (Extent){0})}};
    if (options->replay && !open_replay(source, options->replay, error)) return false;
    if (options->replay || options->record) settle_renderer(source);
    if (!options->record) return true;
    source->record = source->saves.record = outputs_open(options->record, FORMAT_RECORDING, error);
    if (!source->record) return false;
    recording_write_header(source->record, &source->header);
    return true;
}

bool source_close(InputSource *source, bool succeeded, Error *error) {
    path_set_free(&source->saves.opened);
    memory_free(source->replayed.bytes);
    if (!source->record) return true;
    if (!succeeded && !source->frames) outputs_withdraw(source->options->record);
    bool written = !ferror(source->record);
    return (fclose(source->record) == 0 && written) || refuse_record(source, error);
}

bool source_is_over(const InputSource *source) {
    if ((double)source->frames >= source->frame_limit) return true;
    return source->options->replay && source->next.kind == ENTRY_END;
}

static bool next_replayed(InputSource *source, Event *event) {
    while (window_poll(event)) {
    }
    if (source->next.kind != ENTRY_EVENT) return false;
    *event = source->next.event;
    advance(source);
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

bool source_next_event(InputSource *source, Event *event) {
    bool found = source->options->replay ? next_replayed(source, event) : next_real(event);
    if (found && source->record) recording_write_event(source->record, event);
    return found;
}

bool source_next_gamepad(InputSource *source, Event *event) {
    const Entry *next = &source->next;
    if (source->options->replay)
        return next->kind == ENTRY_EVENT && next->event.type == EVENT_GAMEPAD_PRESENT &&
               source_next_event(source, event);
    bool found = window_poll_gamepad(event);
    if (found && source->record) recording_write_event(source->record, event);
    return found;
}

double source_pass_clock(InputSource *source, double reading) {
    Entry entry;
    Error checked_before;
    while (source->clocks.next) {
        recording_read_entry(&source->clocks, &entry, &checked_before);
        if (entry.kind == ENTRY_FRAME || entry.kind == ENTRY_END) source->clocks.next = NULL;
        if (entry.kind != ENTRY_CLOCK) continue;
        reading = entry.clock;
        break;
    }
    if (source->record) recording_write_clock(source->record, reading);
    return reading;
}

void source_skip_time(InputSource *source) {
    source->last_time = clock_seconds();
}

double source_step(InputSource *source) {
    double before = source->last_time;
    source_skip_time(source);
    source->dt = MIN(source->last_time - before, LONGEST_STEP);
    if (source->options->headless) source->dt = HEADLESS_STEP;
    if (source->next.kind == ENTRY_FRAME) source->dt = source->next.frame.dt;
    return source->dt;
}

void source_skip_frame(InputSource *source) {
    source->frames++;
}

bool source_end_frame(InputSource *source, const Image *frame, Error *error) {
    RecordedFrame recorded = source->next.frame;
    bool checked =
        source->next.kind == ENTRY_FRAME && recorded.checked && source->checking != CHECK_NOTHING;
    uint64_t checksum = checked || source->record ? recording_checksum(frame) : 0;
    source->frames++;
    if (source->record) recording_write_frame(source->record, source->dt, checksum);
    if (checked && checksum != recorded.checksum) {
        error_set(error, "%s:%ld: frame %ld differs from the recording", source->reader.name,
                  source->reader.line, source->frames);
        if (source->checking == CHECK_STRICTLY) return false;
        fprintf(stderr, "engine: %s, which another version made, so it plays on\n", error->message);
        source->checking = CHECK_NOTHING;
    }
    source->clocks = source->reader;
    if (source->options->replay) advance(source);
    return true;
}

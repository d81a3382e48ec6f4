#include "host/input/recording.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, LONGEST_STEP = 3600 };

static const double LATEST_CLOCK = 1e12;

static bool refuse(const RecordingReader *reader, const char *wanted, Error *error) {
    return fail(error, "%s:%ld: expected %s", reader->name, reader->line, wanted);
}

static bool at_line_end(RecordingReader *reader) {
    while (reader->next < reader->end && (*reader->next == ' ' || *reader->next == '\t'))
        reader->next++;
    return reader->next == reader->end || *reader->next == '\n' || *reader->next == '\r';
}

// Moves to the next line that has something on it. False at the end of the file.
static bool find_line(RecordingReader *reader) {
    while (at_line_end(reader) && reader->next < reader->end) {
        char ending = *reader->next++;
        reader->line += ending == '\n' || reader->next == reader->end || *reader->next != '\n';
    }
    return reader->next < reader->end;
}

// The next word as it is written, or false if the line has none.
static bool read_encoded(RecordingReader *reader, const char **start, size_t *length) {
    if (at_line_end(reader)) return false;
    *start = reader->next;
    while (reader->next < reader->end && !isspace((unsigned char)*reader->next))
        reader->next++;
    *length = (size_t)(reader->next - *start);
    return true;
}

static int digit_value(char digit) {
    return digit <= '9' ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

// Returns the count of bytes, of which it gives at most `room`. A lone % is the empty text.
static size_t decode(const char *at, size_t length, char *bytes, size_t room) {
    size_t size = 0;
    for (const char *end = at + length; at < end && size < room; at++) {
        if (*at != '%') {
            bytes[size++] = *at;
        } else if (end - at > 2 && isxdigit((unsigned char)at[1]) &&
                   isxdigit((unsigned char)at[2])) {
            bytes[size++] = (char)(digit_value(at[1]) * 16 + digit_value(at[2]));
            at += 2;
        }
    }
    return size;
}

size_t recording_decode_file(const RecordedFile *file, char *bytes) {
    return decode(file->encoded, file->length, bytes, file->length);
}

static bool read_word(RecordingReader *reader, Path *word) {
    const char *start;
    size_t length;
    if (!read_encoded(reader, &start, &length)) return false;
    size_t size = decode(start, length, word->text, sizeof word->text);
    if (size == sizeof word->text) return false;
    word->text[size] = '\0';
    return strlen(word->text) == size;
}

static bool read_keyword(RecordingReader *reader, const char *keyword) {
    Path word;
    return read_word(reader, &word) && strcmp(word.text, keyword) == 0;
}

static bool read_number(RecordingReader *reader, double low, double high, double *number) {
    Path word;
    char *end;
    if (!read_word(reader, &word)) return false;
    *number = strtod(word.text, &end);
    return end > word.text && !*end && *number >= low && *number <= high;
}

static bool read_extent(RecordingReader *reader, const char *keyword, int least, Extent *extent) {
    double width, height, locked;
    if (!find_line(reader) || !read_keyword(reader, keyword) ||
        !read_number(reader, least, IMAGE_MAX_SIDE, &width) ||
        !read_number(reader, width >= 1, IMAGE_MAX_SIDE, &height) ||
        !read_number(reader, 0, 1, &locked))
        return false;
    *extent = (Extent){(int)width, (int)height, locked != 0};
    return at_line_end(reader);
}

static bool is_hexadecimal(const Path *word, size_t digits) {
    return strspn(word->text, "0123456789abcdefABCDEF") == digits && !word->text[digits];
}

static bool read_renderer(RecordingReader *reader, RecordingHeader *header) {
    RecordingReader ahead = *reader;
    Path word;
    header->made_by = RENDERER_UNKNOWN;
    if (!find_line(&ahead) || !read_keyword(&ahead, "renderer")) return true;
    *reader = ahead;
    if (!read_word(reader, &word) || !at_line_end(reader)) return false;
    header->made_by = strcmp(word.text, "any") == 0 ? RENDERER_ANY : RENDERER_NAMED;
    header->renderer = (uint32_t)strtoul(word.text, NULL, 16);
    return header->made_by == RENDERER_ANY || is_hexadecimal(&word, 8);
}

bool recording_read_header(RecordingReader *reader, RecordingHeader *header, Error *error) {
    double format, seed;
    reader->line = 1;
    if (reader->end - reader->next >= 3 && memcmp(reader->next, "\xEF\xBB\xBF", 3) == 0)
        reader->next += 3;
    if (!find_line(reader) || !read_keyword(reader, "engine") ||
        !read_keyword(reader, "recording") || !read_number(reader, 0, INT32_MAX, &format))
        return refuse(reader, "a recording, which starts with 'engine recording 1'", error);
    if (format != FORMAT)
        return fail(error, "%s:%ld: this recording has format %g, and this engine reads format %d",
                    reader->name, reader->line, format, FORMAT);
    if (!find_line(reader) || !read_keyword(reader, "seed") ||
        !read_number(reader, 0, UINT32_MAX, &seed))
        return refuse(reader, "'seed' and a number", error);
    header->seed = (uint64_t)seed;
    if (!read_extent(reader, "size", 1, &header->display.window))
        return refuse(reader, "'size', a width, a height, and 0 or 1", error);
    if (!read_extent(reader, "resolution", 0, &header->display.resolution))
        return refuse(reader, "'resolution', a width, a height, and 0 or 1", error);
    return read_renderer(reader, header) ||
           refuse(reader, "'renderer', and 8 hexadecimal digits or 'any'", error);
}

static bool read_frame(RecordingReader *reader, RecordedFrame *frame) {
    Path word;
    if (!read_number(reader, 0, LONGEST_STEP, &frame->dt) || !read_word(reader, &word))
        return false;
    frame->checked = strcmp(word.text, "-") != 0;
    frame->checksum = strtoull(word.text, NULL, 16);
    return !frame->checked || is_hexadecimal(&word, 16);
}

static bool read_arguments(RecordingReader *reader, Event *event) {
    bool is_size = event->type == EVENT_RESIZE;
    double *number = event->numbers;
    Path *text = event->texts;
    for (const char *letter = EVENT_KINDS[event->type].signature; *letter; letter++) {
        bool read = *letter == 's' ? read_word(reader, text++)
                                   : read_number(reader, is_size ? 1 : INT32_MIN,
                                                 is_size ? IMAGE_MAX_SIDE : INT32_MAX, number++);
        if (!read) return false;
    }
    return true;
}

bool recording_read_entry(RecordingReader *reader, Entry *entry, Error *error) {
    Path name;
    entry->kind = ENTRY_END;
    if (!find_line(reader)) return true;
    if (!read_word(reader, &name)) return refuse(reader, "an event or a frame", error);
    if (strcmp(name.text, "frame") == 0) {
        entry->kind = ENTRY_FRAME;
        return (read_frame(reader, &entry->frame) && at_line_end(reader)) ||
               refuse(reader, "a time step and a checksum", error);
    }
    if (strcmp(name.text, "clock") == 0) {
        entry->kind = ENTRY_CLOCK;
        return (read_number(reader, 0, LATEST_CLOCK, &entry->clock) && at_line_end(reader)) ||
               refuse(reader, "a clock's reading", error);
    }
    if (strcmp(name.text, "saves") == 0) {
        entry->kind = ENTRY_SAVES;
        return at_line_end(reader) || refuse(reader, "nothing after 'saves'", error);
    }
    if (strcmp(name.text, "saved") == 0) {
        RecordedFile *file = &entry->file;
        entry->kind = ENTRY_SAVED_FILE;
        return (read_word(reader, &file->path) &&
                read_encoded(reader, &file->encoded, &file->length) && at_line_end(reader)) ||
               refuse(reader, "a saved file's path and bytes", error);
    }
    for (int type = 0; type < EVENT_TYPE_COUNT; type++) {
        if (strcmp(name.text, EVENT_KINDS[type].name) != 0) continue;
        entry->kind = ENTRY_EVENT;
        entry->event.type = type;
        return (read_arguments(reader, &entry->event) && at_line_end(reader)) ||
               refuse(reader, "the event's arguments, and no more", error);
    }
    return refuse(reader, "an event or a frame", error);
}

static void write_extent(FILE *file, const char *keyword, Extent extent) {
    fprintf(file, "%s %d %d %d\n", keyword, extent.width, extent.height, extent.locked);
}

void recording_write_header(FILE *file, const RecordingHeader *header) {
    fprintf(file, "engine recording %d\nseed %" PRIu64 "\n", FORMAT, header->seed);
    write_extent(file, "size", header->display.window);
    write_extent(file, "resolution", header->display.resolution);
    fprintf(file, "renderer %08" PRIx32 "\n", header->renderer);
}

// Bytes above `highest` are encoded too.
static void write_encoded(FILE *file, const char *bytes, size_t size, int highest) {
    static const char digits[] = "0123456789ABCDEF";
    char chunk[4096];
    size_t length = 0;
    fputs(size ? " " : " %", file);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool plain = byte > ' ' && byte <= highest && byte != '%';
        chunk[length++] = (char)(plain ? byte : '%');
        if (!plain) {
            chunk[length++] = digits[byte >> 4];
            chunk[length++] = digits[byte & 15];
        }
        if (length + 3 <= sizeof chunk && i + 1 < size) continue;
        fwrite(chunk, 1, length, file);
        length = 0;
    }
}

static void write_word(FILE *file, const char *text) {
    write_encoded(file, text, strlen(text), UINT8_MAX);
}

void recording_write_clock(FILE *file, double reading) {
    fprintf(file, "clock %.17g\n", reading);
}

void recording_write_saves(FILE *file) {
    fputs("saves\n", file);
}

void recording_write_saved_file(FILE *file, const char *path, const char *bytes, size_t size) {
    fputs("saved", file);
    write_word(file, path);
    write_encoded(file, bytes, size, '~');
    fputc('\n', file);
}

void recording_write_event(FILE *file, const Event *event) {
    const double *number = event->numbers;
    const Path *text = event->texts;
    fputs(EVENT_KINDS[event->type].name, file);
    for (const char *letter = EVENT_KINDS[event->type].signature; *letter; letter++) {
        if (*letter == 's')
            write_word(file, text++->text);
        else
            fprintf(file, " %.17g", *number++);
    }
    fputc('\n', file);
}

void recording_write_frame(FILE *file, double dt, uint64_t checksum) {
    fprintf(file, "frame %.17g %016" PRIx64 "\n", dt, checksum);
    fflush(file); // a recording matters most when the run ends badly
}

static uint64_t mix(uint64_t sum, uint64_t value) {
    sum = (sum ^ value) * 0x9E3779B97F4A7C15U;
    return sum ^ sum >> 32;
}

// Part of the format. Four sums run side by side, so that the multiplications overlap.
uint64_t recording_checksum(const Image *frame) {
    size_t count = (size_t)frame->width * (size_t)frame->height, at = 0;
    uint64_t sums[4] = {1, 2, 3, 4}, total = (uint64_t)frame->width;
    for (; at + 8 <= count; at += 8) {
        const Pixel *pixels = frame->pixels + at;
        for (size_t i = 0; i < 4; i++)
            sums[i] = mix(sums[i], (uint64_t)pixels[2 * i + 1] << 32 | pixels[2 * i]);
    }
    for (; at < count; at++)
        total = mix(total, frame->pixels[at]);
    for (size_t i = 0; i < 4; i++)
        total = mix(total, sums[i]);
    return total;
}

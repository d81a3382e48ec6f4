// A sound's samples: all in memory, or streamed from an open file as they are read.
#pragma once

#include "base/shared.h"
#include "formats/sound/decoder.h"

enum {
    SOUND_MAX_RATE = 768000,
    SOUND_MAX_CHANNELS = 8,
    SOUND_MAX_SECONDS = 1200, // in memory
    STREAM_MAX_SECONDS = 24 * 3600,
};

typedef struct {
    Shared shared;
    SoundShape shape;
    char *name;
    int16_t *samples; // NULL while it is streamed, when it can have only one reader
    int bit_depth;    // to which a script's samples are rounded
    FILE *file;
    const Decoder *decoder;
    void *decoding;
    int64_t next_frame; // that the decoder will give
    size_t charged;     // for what the decoder holds
} Sound;

// Silence, or a copy of `samples`. `name` is for messages.
Sound *sound_new(SoundShape shape, const int16_t *samples, const char *name, Error *error);
// Takes the file, even on failure. A short sound is read whole, although a stream was asked for.
Sound *sound_open(FILE *file, const char *name, bool stream, Error *error);
double sound_seconds(const Sound *sound);
// The memory that it holds.
size_t sound_size(const Sound *sound);

// Reads from `*frame` on, and moves that. Gives 0 at the end. It allocates no counted memory.
size_t sound_read(Sound *sound, int64_t *frame, int16_t *samples, size_t frames);
// Whether a sound that gave no more at this frame is damaged.
bool sound_ended_early(const Sound *sound, int64_t frame);
// After the end, makes the next read from frame 0 the start of a repeat.
void sound_repeat(Sound *sound);

// What each library that decodes sound is wrapped as. A frame is one sample for each channel.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    int rate, channels;
    int64_t frames;
} SoundShape;

typedef struct {
    // Whether the file is of this format. It is at its start, and may be left anywhere.
    bool (*recognize)(FILE *file);
    // The file is at its start, and outlives the result. An error gives the cause alone.
    void *(*open)(FILE *file, SoundShape *shape, Error *error);
    // Gives fewer frames than were asked for only at the end, or at damage.
    size_t (*read)(void *state, int16_t *samples, size_t frames);
    bool (*seek)(void *state, int64_t frame);
    void (*close)(void *state);
    // It is played from a score: its length is a reckoning, and after its end it repeats by itself.
    bool is_score;
} Decoder;

extern const Decoder vorbis_decoder, sampled_decoder, wave_decoder, mp3_decoder, module_decoder;

// Those to try, in order and up to a NULL, and what to say of a file that none recognises.
extern const Decoder *const DECODERS[];
extern const char NO_DECODER[];

// Reads the first bytes that follow any ID3v2 tag; those past the end are 0. True if there is a
// tag.
bool read_after_tag(FILE *file, uint8_t bytes[12]);

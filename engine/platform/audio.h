// Sound, on SDL2_mixer. The device opens when the first sound loads. Where there is none, SDL's
// dummy driver takes its place, so that a game loads, checks and times its sounds in silence.
#pragma once

#include "base/error.h"
#include "base/shared.h"

#include <stddef.h>

enum { AUDIO_VOICES = 64, AUDIO_MAX_SECONDS = 1200 };

// One voice's worth of settings over samples that its clones share. After changing a setting, call
// source_update. A source is kept alive while it plays.
typedef struct {
    Shared shared;
    struct Sound *sound;
    double volume;
    bool looping; // read when it starts
    bool placed;  // at `position`; otherwise it is heard the same everywhere
    double position[3];
    double reference_distance, max_distance; // it fades between the two
} Source;

typedef struct {
    double volume;
    double position[3], forward[3], up[3];
} Listener;

// Call before the first sound loads, to keep off the real device.
void audio_silence(void);
// Stops everything, lets go of the device and resets the listener.
void audio_close(void);

// After changing it, call audio_update.
Listener *audio_listener(void);
void audio_update(void);
// The source that a voice is playing or has paused, or NULL.
Source *audio_voice(int voice);

// From the bytes of a WAV or Ogg Vorbis file; `name` is for messages.
Source *source_load(const void *bytes, size_t size, const char *name, Error *error);
// NULL when out of memory.
Source *source_clone(const Source *source);
double source_duration(const Source *source);

// Resumes a paused source, and leaves a playing one alone. False if every voice is busy.
bool source_play(Source *source);
void source_pause(const Source *source);
void source_stop(const Source *source);
bool source_is_playing(const Source *source);
void source_update(const Source *source);

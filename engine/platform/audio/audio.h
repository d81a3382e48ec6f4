// Sources and the listener. The device opens when the first source is made. A source's place in its
// sound follows the device, or else the game's clock: where there is no device, and where a run
// must be repeatable.
#pragma once

#include "platform/audio/mixer.h"

typedef enum {
    SOURCE_STOPPED,
    SOURCE_PLAYING,
    SOURCE_PAUSED,
    SOURCE_LEFT_OVER, // a stream from before a reload, which the new code has not yet played
} SourceState;

// One voice's worth of settings over a sound. After changing a setting, call source_update.
// A source is kept alive while it plays.
typedef struct {
    Shared shared;
    Sound *sound;
    bool is_stream;
    double volume, pitch;
    bool looping;
    bool placed; // at `position`; otherwise it is heard the same everywhere
    double position[3];
    double reference_distance, max_distance; // it fades between the two
    SourceState state;                       // this and `seconds` are read through the functions
    double seconds;
} Source;

typedef struct {
    double volume;
    double position[3], forward[3], up[3];
} Listener;

// Call these before the first source is made. The first keeps off the device.
void audio_silence(void);
void audio_follow_game_clock(void);
// Call once a frame. False, once, for a stream that has proved to be damaged.
bool audio_advance(double seconds, Error *error);
// Stops all but the streams that are playing, which are left over: heard, unless `pause` is set.
void audio_begin_reload(bool pause);
// Stops those that are still left over.
void audio_end_reload(void);
// Stops everything, lets go of the device and resets the listener.
void audio_close(void);

// After changing it, call audio_update.
Listener *audio_listener(void);
void audio_update(void);
// The source that a voice is playing or has paused, or NULL.
Source *audio_voice(int voice);

// Opens the file as files_read would.
Sound *audio_load(const char *path, bool stream, Error *error);
// Takes the caller's reference to the sound, even on failure. A NULL sound gives NULL.
Source *source_new(Sound *sound, bool is_stream, Error *error);
Source *source_clone(const Source *source, Error *error);

// Resumes a paused source, and leaves a playing one alone. A stream goes on from the place of one
// of the same name that is left over. False if every voice is busy.
bool source_play(Source *source);
void source_pause(Source *source);
void source_stop(Source *source);
bool source_is_playing(Source *source);
// `seconds` is from 0 to the sound's length.
void source_seek(Source *source, double seconds);
double source_tell(Source *source);
void source_update(const Source *source);

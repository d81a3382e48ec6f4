// OpenAL Soft resamples, pans and mixes, into a buffer that the speaker plays. The main thread only
// fills in voices, between speaker_lock and speaker_unlock; the speaker's feed makes every call of
// the library.
#pragma once

#include "formats/sound/sound.h"
#include "platform/audio/speaker.h"

enum { MIXER_VOICES = 64, MIXER_MAX_PITCH = 16 };

typedef struct {
    Sound *sound; // NULL for none
    double volume, pitch;
    double side; // of a placed sound, from -1 at the left to 1 at the right
    bool placed, looping, paused;
    bool moved; // `frame` was set; the mixer clears this

    // The mixer keeps these up to date.
    int64_t frame; // the next that will be heard
    bool ended;
    bool damaged; // the sound gave out before its end
} Voice;

extern Voice mixer_voices[MIXER_VOICES];

// False if there is no device.
bool mixer_open(void);
void mixer_close(void);

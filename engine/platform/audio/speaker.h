// The sound device, which a system gives to the mixer: SDL on the desktop, the page on the web.
#pragma once

#include <stdbool.h>

enum { SPEAKER_RATE = 44100 };

// Writes `frames` pairs of samples, left then right. It may be called on another thread.
typedef void SpeakerFeed(float *samples, int frames);

// False if there is no device. It asks for nothing until it is started.
bool speaker_open(SpeakerFeed *feed);
void speaker_start(void);
void speaker_close(void);
// Between these the feed is not called. They nest, and do nothing while it is closed.
void speaker_lock(void);
void speaker_unlock(void);

// The worker asks for sound between steps, on the main thread, so there is nothing to lock.
#include "platform/audio/speaker.h"

#include "platform/systems/web_page.h"

static SpeakerFeed *feeder;
static bool started;

bool speaker_open(SpeakerFeed *feed) {
    feeder = feed;
    return true;
}

void speaker_start(void) {
    started = true;
}

void speaker_close(void) {
    started = false;
}

void speaker_lock(void) {}

void speaker_unlock(void) {}

const float *web_mix(void) {
    static float samples[2 * WEB_MIX_FRAMES];
    if (!started) return NULL;
    feeder(samples, WEB_MIX_FRAMES);
    return samples;
}

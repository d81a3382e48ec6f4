#include "platform/audio/speaker.h"

#include <SDL.h>
#include <string.h>

enum { BUFFER_FRAMES = 1024, FRAME_BYTES = 2 * sizeof(float) };

static SDL_AudioDeviceID device;
static SpeakerFeed *feeder;

static void fill(void *unused, Uint8 *bytes, int size) {
    (void)unused;
    feeder((void *)bytes, size / FRAME_BYTES);
}

bool speaker_open(SpeakerFeed *feed) {
    SDL_AudioSpec format = {.freq = SPEAKER_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = fill};
    feeder = feed;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return false;
    // With no device, SDL would wait eight seconds for Windows to find one.
    if (strcmp(SDL_GetCurrentAudioDriver(), "wasapi") == 0 && SDL_GetNumAudioDevices(0) == 0)
        return false;
    device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    return device;
}

void speaker_start(void) {
    SDL_PauseAudioDevice(device, 0);
}

void speaker_close(void) {
    if (device) SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    device = 0;
}

void speaker_lock(void) {
    if (device) SDL_LockAudioDevice(device);
}

void speaker_unlock(void) {
    if (device) SDL_UnlockAudioDevice(device);
}

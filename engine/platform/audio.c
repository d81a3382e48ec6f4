// The mixer's thread never calls back: finished voices are noticed when the main thread next looks.
#include "platform/audio.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { RATE = 44100, CHANNELS = 2, FRAME_BYTES = 4, BUFFER_FRAMES = 1024, NO_VOICE = -1 };

// How much of a sound at one side the other ear loses.
static const double SEPARATION = 0.8;

typedef struct Sound {
    Shared shared;
    Mix_Chunk *chunk;
    size_t charged; // the mixer holds the samples
} Sound;

#define LISTENER_DEFAULT                                                                           \
    {                                                                                              \
        .volume = 1, .forward = {1, 0, 0}, .up = { 0, 0, 1 }                                       \
    }

static bool device_open;
static Source *voices[AUDIO_VOICES]; // retained
static Listener listener = LISTENER_DEFAULT;

void audio_silence(void) {
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
}

static bool try_device(void) {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return false;
    // No change of format is allowed, so sounds suit whichever device is opened later.
    if (Mix_OpenAudioDevice(RATE, AUDIO_S16SYS, CHANNELS, BUFFER_FRAMES, NULL, 0) != 0) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return false;
    }
    Mix_AllocateChannels(AUDIO_VOICES);
    // The mixer marks a pause with its time, and so would lose one in SDL's first millisecond.
    while (SDL_GetTicks() == 0)
        SDL_Delay(1);
    device_open = true;
    return true;
}

static bool open_device(void) {
    if (device_open || try_device()) return true;
    audio_silence();
    return try_device();
}

static void free_voice(int voice) {
    Source *source = voices[voice];
    voices[voice] = NULL;
    Mix_HaltChannel(voice);
    shared_release(source);
}

void audio_close(void) {
    listener = (Listener)LISTENER_DEFAULT;
    if (!device_open) return;
    for (int voice = 0; voice < AUDIO_VOICES; voice++)
        free_voice(voice);
    Mix_CloseAudio();
    Mix_Quit();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    device_open = false;
}

Listener *audio_listener(void) {
    return &listener;
}

Source *audio_voice(int voice) {
    if (voices[voice] && !Mix_Playing(voice)) free_voice(voice);
    return voices[voice];
}

static int find_voice(const Source *source) {
    for (int voice = 0; voice < AUDIO_VOICES; voice++)
        if (voices[voice] == source) return voice;
    return NO_VOICE;
}

// The loudness left at the source's distance; `side` is from -1 at the left to 1 at the right.
static double place_source(const Source *source, double *side) {
    const double *forward = listener.forward, *up = listener.up;
    double distance = 0, width = 0, across = 0;
    for (int i = 0; i < 3; i++) {
        double offset = source->position[i] - listener.position[i];
        double right =
            forward[(i + 1) % 3] * up[(i + 2) % 3] - forward[(i + 2) % 3] * up[(i + 1) % 3];
        distance = hypot(distance, offset);
        width = hypot(width, right);
        across += offset * right;
    }
    across /= distance * width;
    *side = isfinite(across) ? across : 0;
    return source->reference_distance /
           CLAMP(distance, source->reference_distance, source->max_distance);
}

static void mix_voice(int voice) {
    const Source *source = voices[voice];
    double side = 0, volume = listener.volume * source->volume;
    if (source->placed) volume *= place_source(source, &side);
    double left = 1 - SEPARATION * side, right = 1 + SEPARATION * side;
    Mix_Volume(voice, (int)lround(CLAMP(volume, 0, 1) * MIX_MAX_VOLUME));
    Mix_SetPanning(voice, (Uint8)(CLAMP(left, 0, 1) * 255), (Uint8)(CLAMP(right, 0, 1) * 255));
}

void audio_update(void) {
    for (int voice = 0; voice < AUDIO_VOICES; voice++)
        if (audio_voice(voice)) mix_voice(voice);
}

void source_update(const Source *source) {
    int voice = find_voice(source);
    if (voice != NO_VOICE) mix_voice(voice);
}

static void destroy_sound(void *object) {
    Sound *sound = object;
    Mix_FreeChunk(sound->chunk);
    memory_refund(sound->charged);
    memory_free(sound);
}

static void destroy_source(void *object) {
    shared_release(((Source *)object)->sound);
    memory_free(object);
}

typedef struct {
    double seconds;
    double buffer_bytes; // in which the mixer converts the samples
} SoundSize;

// The mixer's own reader of WAV music divides by fields that it does not check; SDL's checks them.
static bool measure_wave(SDL_RWops *file, SoundSize *measured) {
    SDL_AudioSpec spec;
    SDL_AudioCVT conversion;
    Uint8 *samples;
    Uint32 size;
    if (!SDL_LoadWAV_RW(file, 1, &spec, &samples, &size)) return false;
    SDL_FreeWAV(samples);
    if (SDL_BuildAudioCVT(&conversion, spec.format, spec.channels, spec.freq, AUDIO_S16SYS,
                          CHANNELS, RATE) < 0)
        return false;
    measured->seconds = size * 8.0 / SDL_AUDIO_BITSIZE(spec.format) / spec.channels / spec.freq;
    measured->buffer_bytes = (double)size * conversion.len_mult;
    return true;
}

static bool measure_ogg(SDL_RWops *file, SoundSize *measured) {
    Mix_Music *music = Mix_LoadMUSType_RW(file, MUS_OGG, 1);
    if (!music) return false;
    measured->seconds = Mix_MusicDuration(music);
    measured->buffer_bytes = measured->seconds * RATE * FRAME_BYTES;
    Mix_FreeMusic(music);
    return true;
}

// Only these two decoders ever see a file. The length is read before any sample is converted.
static bool measure(const char *bytes, size_t size, const char *name, SoundSize *measured,
                    Error *error) {
    bool wave = size >= 12 && !memcmp(bytes, "RIFF", 4) && !memcmp(bytes + 8, "WAVE", 4);
    bool ogg = size >= 35 && !memcmp(bytes, "OggS", 4) && !memcmp(bytes + 28, "\1vorbis", 7);
    if (!wave && !ogg) return fail(error, "%s: not a WAV or Ogg Vorbis file", name);
    if (size > INT_MAX) return fail(error, "%s: a sound file must be under 2 GiB", name);
    if (!(wave ? measure_wave : measure_ogg)(SDL_RWFromConstMem(bytes, (int)size), measured))
        return fail(error, "%s: damaged sound (%s)", name, Mix_GetError());
    if (!(measured->seconds * RATE >= 1)) return fail(error, "%s: the sound has no samples", name);
    if (measured->seconds > AUDIO_MAX_SECONDS)
        return fail(error, "%s: a sound may last %d seconds at most", name, AUDIO_MAX_SECONDS);
    // The mixer works this size out in an int, and overruns its buffer if that wraps.
    return measured->buffer_bytes <= INT_MAX ||
           fail(error, "%s: too many samples to convert: save it as 16-bit stereo at %d Hz", name,
                RATE);
}

static double chunk_seconds(const Mix_Chunk *chunk) {
    return (double)chunk->alen / FRAME_BYTES / RATE;
}

// The mixer reports no failure within an Ogg stream: it gives what it had decoded by then. It also
// gives up on one whose rate is so high that many packets in a row yield nothing.
static bool check_whole(const Mix_Chunk *chunk, double seconds, const char *name, Error *error) {
    double resampling_slack = 0.02 + 0.02 * seconds;
    return (chunk->alen && fabs(chunk_seconds(chunk) - seconds) <= resampling_slack) ||
           fail(error,
                "%s: it should last %.2f s, but decodes to %.2f s: the file is damaged, or is Ogg "
                "Vorbis above 48000 Hz",
                name, seconds, chunk_seconds(chunk));
}

static bool decode(Sound *sound, const void *bytes, size_t size, const char *name, Error *error) {
    SoundSize measured;
    if (!open_device()) return fail(error, "%s: cannot start sound (%s)", name, Mix_GetError());
    if (!measure(bytes, size, name, &measured, error)) return false;
    size_t decoded_size = (size_t)(measured.seconds * RATE) * FRAME_BYTES;
    if (!memory_charge(decoded_size)) return fail_memory(error);
    sound->charged = decoded_size;
    sound->chunk = Mix_LoadWAV_RW(SDL_RWFromConstMem(bytes, (int)size), 1);
    if (!sound->chunk) return fail(error, "%s: damaged sound (%s)", name, Mix_GetError());
    // The samples stay in the buffer that they were converted in, which is many times their size.
    Uint8 *trimmed = SDL_realloc(sound->chunk->abuf, MAX(sound->chunk->alen, 1));
    if (trimmed) sound->chunk->abuf = trimmed;
    return check_whole(sound->chunk, measured.seconds, name, error);
}

Source *source_load(const void *bytes, size_t size, const char *name, Error *error) {
    Sound *sound = memory_duplicate(&(Sound){.shared = SHARED(destroy_sound)}, 1, sizeof *sound);
    Source *source = NULL;
    if (!sound) {
        error_set_out_of_memory(error);
    } else if (decode(sound, bytes, size, name, error)) {
        source = source_clone(&(Source){
            .sound = sound, .volume = 1, .reference_distance = 128, .max_distance = INFINITY});
        if (!source) error_set_out_of_memory(error);
    }
    shared_release(sound);
    return source;
}

Source *source_clone(const Source *source) {
    Source *clone = memory_duplicate(source, 1, sizeof *source);
    if (!clone) return NULL;
    clone->shared = SHARED(destroy_source);
    shared_retain(clone->sound);
    return clone;
}

double source_duration(const Source *source) {
    return chunk_seconds(source->sound->chunk);
}

bool source_play(Source *source) {
    if (!open_device()) return false;
    audio_update();
    int voice = find_voice(source);
    if (voice != NO_VOICE) {
        Mix_Resume(voice);
        return true;
    }
    voice = find_voice(NULL);
    if (voice == NO_VOICE) return false;
    voices[voice] = shared_retain(source);
    mix_voice(voice);
    return Mix_PlayChannel(voice, source->sound->chunk, source->looping ? -1 : 0) == voice;
}

void source_pause(const Source *source) {
    int voice = find_voice(source);
    if (voice != NO_VOICE) Mix_Pause(voice);
}

void source_stop(const Source *source) {
    int voice = find_voice(source);
    if (voice != NO_VOICE) free_voice(voice);
}

bool source_is_playing(const Source *source) {
    int voice = find_voice(source);
    return voice != NO_VOICE && Mix_Playing(voice) && !Mix_Paused(voice);
}

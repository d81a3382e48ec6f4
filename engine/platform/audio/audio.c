// The mixer's thread never calls back: finished voices are noticed when the main thread next looks.
#include "platform/audio/audio.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "platform/files/files.h"

#include <math.h>
#include <string.h>

enum { NO_VOICE = -1 };

#define LISTENER_DEFAULT                                                                           \
    {                                                                                              \
        .volume = 1, .forward = {1, 0, 0}, .up = { 0, 0, 1 }                                       \
    }

static bool silent, game_clock, mixing;
// Retained. One that has stopped by the game's clock stays until the mixer has played its end.
static Source *sources[MIXER_VOICES];
static Listener listener = LISTENER_DEFAULT;
static Error damage; // that has not been reported

void audio_silence(void) {
    silent = game_clock = true;
}

void audio_follow_game_clock(void) {
    game_clock = true;
}

static int find_voice(const Source *source) {
    for (int voice = 0; voice < MIXER_VOICES; voice++)
        if (sources[voice] == source) return voice;
    return NO_VOICE;
}

static void rewind_source(Source *source) {
    source->state = SOURCE_STOPPED;
    source->seconds = 0;
}

static void free_voice(int voice) {
    speaker_lock();
    mixer_voices[voice] = (Voice){0};
    speaker_unlock();
    shared_release(sources[voice]);
    sources[voice] = NULL;
}

static void stop_voice(int voice) {
    if (sources[voice] && sources[voice]->state != SOURCE_STOPPED) rewind_source(sources[voice]);
    free_voice(voice);
}

// Brings a voice's source up to date with the mixer.
static void look_at(int voice) {
    Source *source = sources[voice];
    if (!source) return;
    speaker_lock();
    Voice heard = mixer_voices[voice];
    mixer_voices[voice].damaged = false;
    speaker_unlock();
    const Sound *sound = source->sound;
    if (heard.damaged)
        error_set(&damage, "%s: damaged sound (it should last %.2f s, but ends early)", sound->name,
                  sound_seconds(sound));
    if (!game_clock) source->seconds = (double)heard.frame / sound->shape.rate;
    if (source->state == SOURCE_STOPPED ? heard.ended || !mixing : heard.ended && !game_clock)
        stop_voice(voice);
}

static void look_at_source(const Source *source) {
    int voice = find_voice(source);
    if (voice != NO_VOICE) look_at(voice);
}

Source *audio_voice(int voice) {
    look_at(voice);
    return sources[voice] && sources[voice]->state != SOURCE_STOPPED ? sources[voice] : NULL;
}

bool audio_advance(double seconds, Error *error) {
    for (int voice = 0; voice < MIXER_VOICES; voice++) {
        Source *source = audio_voice(voice);
        if (!source || !game_clock || source->state != SOURCE_PLAYING) continue;
        double length = sound_seconds(source->sound);
        source->seconds += seconds * source->pitch;
        if (source->looping) source->seconds = fmod(source->seconds, length);
        if (source->seconds >= length) rewind_source(source);
    }
    if (!*damage.message) return true;
    *error = damage;
    *damage.message = '\0';
    return false;
}

void audio_begin_reload(bool pause) {
    speaker_lock();
    for (int voice = 0; voice < MIXER_VOICES; voice++) {
        Source *source = audio_voice(voice);
        if (source && source->is_stream && source->state != SOURCE_PAUSED) {
            source->state = SOURCE_LEFT_OVER;
            mixer_voices[voice].paused |= pause;
        } else {
            stop_voice(voice);
        }
    }
    speaker_unlock();
}

void audio_end_reload(void) {
    for (int voice = 0; voice < MIXER_VOICES; voice++)
        if (sources[voice] && sources[voice]->state == SOURCE_LEFT_OVER) stop_voice(voice);
}

void audio_close(void) {
    listener = (Listener)LISTENER_DEFAULT;
    for (int voice = 0; voice < MIXER_VOICES; voice++)
        stop_voice(voice);
    if (mixing) mixer_close();
    mixing = false;
}

Listener *audio_listener(void) {
    return &listener;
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

static void update_voice(int index) {
    const Source *source = sources[index];
    double side = 0, volume = listener.volume * source->volume;
    if (source->placed) volume *= place_source(source, &side);
    speaker_lock();
    Voice *voice = &mixer_voices[index];
    voice->volume = volume;
    voice->side = CLAMP(side, -1, 1);
    voice->pitch = source->pitch;
    voice->placed = source->placed;
    voice->looping = source->looping;
    speaker_unlock();
}

void audio_update(void) {
    for (int voice = 0; voice < MIXER_VOICES; voice++)
        if (sources[voice]) update_voice(voice);
}

void source_update(const Source *source) {
    int voice = find_voice(source);
    if (voice != NO_VOICE) update_voice(voice);
}

Sound *audio_load(const char *path, bool stream, Error *error) {
    FILE *file = files_open_stream(path, error);
    return file ? sound_open(file, path, stream, error) : NULL;
}

static void destroy_source(void *object) {
    shared_release(((Source *)object)->sound);
    memory_free(object);
}

static Source *create_source(Source settings, Sound *sound, Error *error) {
    if (!sound) return NULL;
    Source *source = memory_duplicate(&settings, 1, sizeof settings);
    if (!source) {
        shared_release(sound);
        error_set_out_of_memory(error);
        return NULL;
    }
    source->shared = SHARED(destroy_source);
    source->sound = sound;
    rewind_source(source);
    if (!mixing && !silent) mixing = mixer_open();
    if (!mixing) audio_silence();
    return source;
}

Source *source_new(Sound *sound, bool is_stream, Error *error) {
    Source settings = {.is_stream = is_stream,
                       .volume = 1,
                       .pitch = 1,
                       .reference_distance = 128,
                       .max_distance = INFINITY};
    return create_source(settings, sound, error);
}

Source *source_clone(const Source *source, Error *error) {
    Source settings = *source;
    Sound *sound = shared_retain(source->sound);
    if (sound->samples) return create_source(settings, sound, error);
    Sound *reopened = audio_load(sound->name, true, error);
    shared_release(sound);
    return create_source(settings, reopened, error);
}

// Sends a voice to its source's place.
static void move_voice(int voice) {
    const Source *source = sources[voice];
    SoundShape shape = source->sound->shape;
    speaker_lock();
    mixer_voices[voice] =
        (Voice){.sound = source->sound,
                .paused = source->state != SOURCE_PLAYING,
                .moved = true,
                .frame = MIN(llround(source->seconds * shape.rate), shape.frames)};
    update_voice(voice);
    speaker_unlock();
}

// The mixer goes on with what it has queued: stopping a voice would fade it out over the new one.
static bool hand_over(int voice, Source *source) {
    Source *old = sources[voice];
    SoundShape was = old->sound->shape, is = source->sound->shape;
    if (was.rate != is.rate || was.channels != is.channels || was.frames != is.frames ||
        mixer_voices[voice].ended)
        return false;
    sources[voice] = shared_retain(source);
    source->state = SOURCE_PLAYING;
    mixer_voices[voice].sound = source->sound;
    mixer_voices[voice].paused = false;
    update_voice(voice);
    rewind_source(old);
    shared_release(old);
    return true;
}

// Takes the place that a stream of the same file was left at. True if that also started it.
static bool take_over(Source *source) {
    for (int voice = 0; voice < MIXER_VOICES; voice++) {
        const Source *old = audio_voice(voice);
        if (!old || old->state != SOURCE_LEFT_OVER ||
            strcmp(old->sound->name, source->sound->name) != 0)
            continue;
        source->seconds = old->seconds < sound_seconds(source->sound) ? old->seconds : 0;
        if (hand_over(voice, source)) return true;
        stop_voice(voice);
        break;
    }
    return false;
}

static int find_spare_voice(void) {
    int spare = find_voice(NULL);
    for (int voice = 0; spare == NO_VOICE && voice < MIXER_VOICES; voice++)
        if (!audio_voice(voice)) spare = voice;
    return spare;
}

static void start(Source *source) {
    int voice = find_voice(source);
    if (voice != NO_VOICE) free_voice(voice);
    if (source->is_stream && take_over(source)) return;
    voice = find_spare_voice();
    if (voice == NO_VOICE) return;
    free_voice(voice);
    sources[voice] = shared_retain(source);
    source->state = SOURCE_PLAYING;
    move_voice(voice);
}

// Under one lock, so that a stream that is taken over neither loses nor repeats a sample.
bool source_play(Source *source) {
    speaker_lock();
    look_at_source(source);
    if (source->state == SOURCE_STOPPED) {
        start(source);
    } else {
        source->state = SOURCE_PLAYING;
        mixer_voices[find_voice(source)].paused = false;
    }
    speaker_unlock();
    return source->state == SOURCE_PLAYING;
}

void source_pause(Source *source) {
    speaker_lock();
    if (source_is_playing(source)) {
        source->state = SOURCE_PAUSED;
        mixer_voices[find_voice(source)].paused = true;
    }
    speaker_unlock();
}

void source_stop(Source *source) {
    int voice = find_voice(source);
    rewind_source(source);
    if (voice != NO_VOICE) free_voice(voice);
}

bool source_is_playing(Source *source) {
    look_at_source(source);
    return source->state == SOURCE_PLAYING;
}

void source_seek(Source *source, double seconds) {
    look_at_source(source);
    source->seconds = seconds;
    if (source->state != SOURCE_STOPPED) move_voice(find_voice(source));
}

double source_tell(Source *source) {
    look_at_source(source);
    return MIN(source->seconds, sound_seconds(source->sound));
}

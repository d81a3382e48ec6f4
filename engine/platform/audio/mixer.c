// Every sound, streamed or not, is queued a little at a time just before it is mixed. So there is
// one way to seek and to loop, and a game that stalls cannot starve its music.
#include "platform/audio/mixer.h"

#include "base/numbers.h"

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alext.h>
#include <SDL.h>
#include <math.h>

enum {
    BLOCK_FRAMES = 512,
    BUFFERS = 8,
    LOOK_AHEAD = 64,   // frames, for the resampler
    MAX_STEP = 255,    // the library's limit on frames read for each one written
    MAX_SINC_STEP = 3, // past it, the best resampler muffles the sound
    MAX_BUFFER_FRAMES = BLOCK_FRAMES * MAX_STEP + LOOK_AHEAD,
    PIECE_FRAMES = 1024,
};

// How far to its side a sound is put at most: the other ear still hears some of it.
static const double SEPARATION = 0.5;
// Makes up for the library's panning, so that a sound straight ahead is as loud as an unplaced one.
static const float PLACED_GAIN = 1.68F;

typedef struct {
    ALuint source, buffers[BUFFERS];
    int lengths[BUFFERS];
    int first, count;    // the ring of buffers that are queued
    int64_t next_frame;  // to be read
    int64_t last_length; // of the pass before this one
    bool drained;        // the sound has given its last frame
    int channels;        // 1 for a placed sound, as versions of the library pan 2 at other gains
    SDL_AudioCVT to_channels;
} Queue;

Voice mixer_voices[MIXER_VOICES];
static Queue queues[MIXER_VOICES];
static ALCdevice *loopback;
static ALCcontext *context;

static void empty_queue(Queue *queue) {
    alSourceRewind(queue->source);
    alSourcei(queue->source, AL_BUFFER, 0);
    queue->count = 0;
}

// Takes back the buffers that were played, and counts the frames that were not.
static int count_waiting(Queue *queue) {
    ALint played = 0, offset = 0, waiting = 0;
    ALuint buffers[BUFFERS];
    alGetSourcei(queue->source, AL_BUFFERS_PROCESSED, &played);
    if (played) alSourceUnqueueBuffers(queue->source, played, buffers);
    queue->first = (queue->first + played) % BUFFERS;
    queue->count -= played;
    alGetSourcei(queue->source, AL_SAMPLE_OFFSET, &offset);
    for (int i = 0; i < queue->count; i++)
        waiting += queue->lengths[(queue->first + i) % BUFFERS];
    return waiting - offset;
}

static size_t read_looping(Voice *voice, Queue *queue, int16_t *samples, size_t frames) {
    if (!queue->drained) {
        size_t count = sound_read(voice->sound, &queue->next_frame, samples, frames);
        if (count) return count;
        voice->damaged |= sound_ended_early(voice->sound, queue->next_frame);
        queue->drained = true;
    }
    if (!voice->looping || !queue->next_frame) return 0;
    queue->last_length = queue->next_frame;
    queue->next_frame = 0;
    queue->drained = false;
    sound_repeat(voice->sound);
    return sound_read(voice->sound, &queue->next_frame, samples, frames);
}

// Gives the count of frames that it queued, which is less than `frames` at the sound's end.
static int queue_buffer(Voice *voice, Queue *queue, int frames) {
    static int16_t samples[MAX_BUFFER_FRAMES * 2];
    static float
        piece[PIECE_FRAMES * SOUND_MAX_CHANNELS]; // SDL converts in place, by way of floats
    size_t done = 0, count = 1, channels = (size_t)queue->channels;
    size_t frame_bytes = channels * sizeof *samples;
    while (done < (size_t)frames && count) {
        count = read_looping(voice, queue, (void *)piece, MIN(frames - done, PIECE_FRAMES));
        queue->to_channels.buf = (void *)piece;
        queue->to_channels.len = (int)(count * voice->sound->shape.channels * sizeof(int16_t));
        if (count && queue->to_channels.needed) SDL_ConvertAudio(&queue->to_channels);
        SDL_memcpy(samples + done * channels, piece, count * frame_bytes);
        done += count;
    }
    if (!done) return 0;
    int slot = (queue->first + queue->count++) % BUFFERS;
    queue->lengths[slot] = (int)done;
    // Later versions of the library hold a sound's last frame for a while, so that is made silence.
    if (!count) SDL_memset(samples + done * channels, 0, frame_bytes);
    alBufferData(queue->buffers[slot], channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16,
                 samples, (ALsizei)((done + !count) * frame_bytes), voice->sound->shape.rate);
    alSourceQueueBuffers(queue->source, 1, &queue->buffers[slot]);
    return (int)done;
}

static void apply_settings(const Voice *voice, ALuint source, double step) {
    float side = (float)(voice->side * SEPARATION);
    alSourcef(source, AL_GAIN, (float)voice->volume * (voice->placed ? PLACED_GAIN : 1));
    alSourcei(source, AL_SOURCE_RESAMPLER_SOFT,
              step <= MAX_SINC_STEP ? alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 1
                                    : alGetInteger(AL_DEFAULT_RESAMPLER_SOFT));
    alSourcef(source, AL_PITCH, (float)voice->pitch);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, !voice->placed);
    alSource3f(source, AL_POSITION, side, 0, -sqrtf(1 - side * side));
}

static bool is_playing(const Queue *queue) {
    ALint state = 0;
    alGetSourcei(queue->source, AL_SOURCE_STATE, &state);
    return state == AL_PLAYING;
}

static void feed(Voice *voice, Queue *queue) {
    int channels = voice->placed ? 1 : 2;
    voice->moved |= channels != queue->channels;
    if (queue->count && (!voice->sound || voice->moved)) empty_queue(queue);
    if (!voice->sound || voice->ended) return;
    SoundShape shape = voice->sound->shape;
    if (voice->moved) {
        queue->next_frame = voice->frame;
        queue->last_length = shape.frames;
        queue->drained = false;
        queue->channels = channels;
        SDL_BuildAudioCVT(&queue->to_channels, AUDIO_S16SYS, (Uint8)shape.channels, SPEAKER_RATE,
                          AUDIO_S16SYS, (Uint8)channels, SPEAKER_RATE);
        voice->moved = false;
    }
    if (voice->paused) {
        alSourcePause(queue->source);
        return;
    }
    double step = MIN(voice->pitch * shape.rate / SPEAKER_RATE, MAX_STEP);
    int needed = (int)ceil(BLOCK_FRAMES * step) + LOOK_AHEAD;
    if (count_waiting(queue) < needed && queue->count < BUFFERS) queue_buffer(voice, queue, needed);
    apply_settings(voice, queue->source, step);
    if (queue->count && !is_playing(queue)) alSourcePlay(queue->source);
}

static void follow(Voice *voice, Queue *queue) {
    if (!voice->sound || voice->ended || voice->paused) return;
    int64_t frame = queue->next_frame - count_waiting(queue), length = queue->last_length;
    voice->frame = frame >= 0 ? frame : (frame % length + length) % length;
    voice->ended = !queue->count;
}

static void mix(float *samples, int frames) {
    for (int at = 0; at < frames; at += BLOCK_FRAMES) {
        for (int i = 0; i < MIXER_VOICES; i++)
            feed(&mixer_voices[i], &queues[i]);
        alcRenderSamplesSOFT(loopback, samples + (ptrdiff_t)2 * at, MIN(BLOCK_FRAMES, frames - at));
        for (int i = 0; i < MIXER_VOICES; i++)
            follow(&mixer_voices[i], &queues[i]);
    }
}

static bool open_library(void) {
    // clang-format off
    static const ALCint format[] = {
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
        ALC_FREQUENCY, SPEAKER_RATE,
        ALC_HRTF_SOFT, ALC_FALSE,
        ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE,
        0,
    };
    // clang-format on
    SDL_setenv("ALSOFT_DRIVERS", "null", 1); // or it looks for devices of its own
    SDL_setenv("ALSOFT_LOGLEVEL", "0", 0); // or a page with one thread is told of an unused feature
    loopback = alcLoopbackOpenDeviceSOFT(NULL);
    context = loopback ? alcCreateContext(loopback, format) : NULL;
    if (!context || !alcMakeContextCurrent(context)) return false;
    alDistanceModel(AL_NONE);
    for (Queue *queue = queues; queue < queues + MIXER_VOICES; queue++) {
        alGenSources(1, &queue->source);
        alGenBuffers(BUFFERS, queue->buffers);
        alSourcef(queue->source, AL_MAX_GAIN, PLACED_GAIN);
    }
    return alGetError() == AL_NO_ERROR;
}

bool mixer_open(void) {
    if (!speaker_open(mix) || !open_library()) {
        mixer_close();
        return false;
    }
    speaker_start();
    return true;
}

void mixer_close(void) {
    speaker_close();
    if (context) {
        for (Queue *queue = queues; queue < queues + MIXER_VOICES; queue++) {
            alDeleteSources(1, &queue->source);
            alDeleteBuffers(BUFFERS, queue->buffers);
            *queue = (Queue){0};
        }
        alcMakeContextCurrent(NULL);
        alcDestroyContext(context);
    }
    if (loopback) alcCloseDevice(loopback);
    context = NULL;
    loopback = NULL;
}

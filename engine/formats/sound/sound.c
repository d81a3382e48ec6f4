#include "formats/sound/sound.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <string.h>

// Below this length a stream saves little, and would use up one of the process's open files.
enum { LEAST_STREAM_SECONDS = 5, DECODER_BYTES = 1 << 20 };

static void close_decoder(Sound *sound) {
    if (sound->decoding) sound->decoder->close(sound->decoding);
    if (sound->file) fclose(sound->file);
    memory_refund(sound->charged);
    sound->decoding = sound->file = NULL;
    sound->charged = 0;
}

static void destroy(void *object) {
    Sound *sound = object;
    close_decoder(sound);
    memory_free(sound->samples);
    memory_free(sound->name);
    memory_free(sound);
}

static Sound *create(const char *name, Error *error) {
    Sound *sound =
        memory_duplicate(&(Sound){.shared = SHARED(destroy), .bit_depth = 16}, 1, sizeof *sound);
    if (sound) sound->name = memory_duplicate(name, strlen(name) + 1, 1);
    if (sound && sound->name) return sound;
    shared_release(sound);
    error_set_out_of_memory(error);
    return NULL;
}

double sound_seconds(const Sound *sound) {
    return (double)sound->shape.frames / sound->shape.rate;
}

static size_t frame_bytes(const Sound *sound) {
    return (size_t)sound->shape.channels * sizeof(int16_t);
}

size_t sound_size(const Sound *sound) {
    return sound->samples ? (size_t)sound->shape.frames * frame_bytes(sound) : sound->charged;
}

static bool check_shape(const Sound *sound, bool stream, Error *error) {
    const char *name = sound->name;
    SoundShape shape = sound->shape;
    if (shape.rate < 1 || shape.rate > SOUND_MAX_RATE)
        return fail(error, "%s: the rate must be from 1 to %d Hz, not %d", name, SOUND_MAX_RATE,
                    shape.rate);
    if (shape.channels < 1 || shape.channels > SOUND_MAX_CHANNELS)
        return fail(error, "%s: a sound has 1 to %d channels, not %d", name, SOUND_MAX_CHANNELS,
                    shape.channels);
    if (shape.frames < 1) return fail(error, "%s: the sound has no samples", name);
    if (sound_seconds(sound) > STREAM_MAX_SECONDS && stream)
        return fail(error, "%s: a stream may last %d hours at most", name,
                    STREAM_MAX_SECONDS / 3600);
    return stream || sound_seconds(sound) <= SOUND_MAX_SECONDS ||
           fail(error, "%s: a sound may last %d seconds at most, unless it is a \"stream\"", name,
                SOUND_MAX_SECONDS);
}

static bool allocate_samples(Sound *sound, Error *error) {
    sound->samples = memory_allocate_zeroed((size_t)sound->shape.frames, frame_bytes(sound));
    return sound->samples || fail_memory(error);
}

Sound *sound_new(SoundShape shape, const int16_t *samples, const char *name, Error *error) {
    Sound *sound = create(name, error);
    if (!sound) return NULL;
    sound->shape = shape;
    if (!check_shape(sound, false, error) || !allocate_samples(sound, error)) {
        shared_release(sound);
        return NULL;
    }
    if (samples) memcpy(sound->samples, samples, sound_size(sound));
    return sound;
}

static bool open_decoder(Sound *sound, Error *error) {
    FILE *file = sound->file;
    for (size_t i = 0; !sound->decoder && DECODERS[i]; i++)
        if (fseek(file, 0, SEEK_SET) == 0 && DECODERS[i]->recognize(file))
            sound->decoder = DECODERS[i];
    if (!sound->decoder) return fail(error, "%s: %s", sound->name, NO_DECODER);
    size_t size = DECODER_BYTES;
    if (sound->decoder->is_score && fseek(file, 0, SEEK_END) == 0) size += (size_t)ftell(file);
    if (!memory_charge(size)) return fail_memory(error);
    sound->charged = size;
    if (fseek(file, 0, SEEK_SET) != 0) return fail(error, "%s: cannot read it", sound->name);
    sound->decoding = sound->decoder->open(file, &sound->shape, error);
    return sound->decoding || fail(error, "%s: damaged sound (%s)", sound->name, error->message);
}

bool sound_ended_early(const Sound *sound, int64_t frame) {
    return frame < sound->shape.frames - sound->shape.rate / 50 && !sound->decoder->is_score;
}

static bool read_whole(Sound *sound, Error *error) {
    if (!allocate_samples(sound, error)) return false;
    size_t count =
        sound->decoder->read(sound->decoding, sound->samples, (size_t)sound->shape.frames);
    close_decoder(sound);
    if (!count || sound_ended_early(sound, (int64_t)count))
        return fail(error, "%s: damaged sound (it should last %.2f s, but decodes to %.2f s)",
                    sound->name, sound_seconds(sound), (double)count / sound->shape.rate);
    sound->shape.frames = (int64_t)count;
    return true;
}

// A stream is too long to decode now, but the commonest damage is a missing end.
static bool check_end(Sound *sound, Error *error) {
    int16_t samples[SOUND_MAX_CHANNELS];
    int64_t frame = sound->shape.frames - sound->shape.rate / 10 - 1;
    return sound->decoder->is_score || sound_read(sound, &frame, samples, 1) ||
           fail(error, "%s: damaged sound (it should last %.2f s, but is cut short)", sound->name,
                sound_seconds(sound));
}

Sound *sound_open(FILE *file, const char *name, bool stream, Error *error) {
    Sound *sound = create(name, error);
    if (!sound) {
        fclose(file);
        return NULL;
    }
    sound->file = file;
    if (open_decoder(sound, error) && check_shape(sound, stream, error)) {
        stream &= sound->decoder->is_score || sound_seconds(sound) > LEAST_STREAM_SECONDS;
        if (stream ? check_end(sound, error) : read_whole(sound, error)) return sound;
    }
    shared_release(sound);
    return NULL;
}

size_t sound_read(Sound *sound, int64_t *frame, int16_t *samples, size_t frames) {
    if (sound->samples) {
        frames = MIN(frames, (size_t)(sound->shape.frames - *frame));
        memcpy(samples, sound->samples + *frame * sound->shape.channels,
               frames * frame_bytes(sound));
        *frame += (int64_t)frames;
        return frames;
    }
    bool in_place = *frame == sound->next_frame || sound->decoder->seek(sound->decoding, *frame);
    frames = in_place ? sound->decoder->read(sound->decoding, samples, frames) : 0;
    *frame += (int64_t)frames;
    sound->next_frame = frames ? *frame : -1;
    return frames;
}

void sound_repeat(Sound *sound) {
    if (sound->decoding && sound->decoder->is_score) sound->next_frame = 0;
}

// WAV, FLAC and Opus, by libsndfile. Its rarer readers never see a file.
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/sound/decoder.h"

#include <math.h>
#include <sndfile.h>
#include <string.h>

typedef struct {
    SNDFILE *handle;
    size_t channels;
} Sampled;

static bool is_wave(const uint8_t bytes[12]) {
    return !memcmp(bytes, "RIFF", 4) && !memcmp(bytes + 8, "WAVE", 4);
}

static bool recognize(FILE *file) {
    uint8_t bytes[12];
    read_after_tag(file, bytes);
    return !memcmp(bytes, "OggS", 4) || !memcmp(bytes, "fLaC", 4) || is_wave(bytes);
}

static bool recognize_wave(FILE *file) {
    uint8_t bytes[12];
    read_after_tag(file, bytes);
    return is_wave(bytes);
}

static sf_count_t tell_file(void *file) {
    return ftello(file);
}

static sf_count_t seek_file(sf_count_t offset, int from, void *file) {
    return fseeko(file, offset, from) == 0 ? ftello(file) : -1;
}

static sf_count_t measure_file(void *file) {
    sf_count_t place = tell_file(file), size = seek_file(0, SEEK_END, file);
    seek_file(place, SEEK_SET, file);
    return size;
}

static sf_count_t read_file(void *bytes, sf_count_t size, void *file) {
    return (sf_count_t)fread(bytes, 1, (size_t)size, file);
}

static void close_sampled(void *state) {
    Sampled *sampled = state;
    if (sampled->handle) sf_close(sampled->handle);
    memory_free(sampled);
}

static bool start(Sampled *sampled, FILE *file, SoundShape *shape, Error *error) {
    SF_VIRTUAL_IO access = {measure_file, seek_file, read_file, NULL, tell_file};
    SF_INFO info = {0};
    sampled->handle = sf_open_virtual(&access, SFM_READ, &info, file);
    if (!sampled->handle) return fail(error, "%s", sf_strerror(NULL));
    sampled->channels = (size_t)info.channels;
    *shape = (SoundShape){info.samplerate, info.channels, info.frames};
    return info.frames != SF_COUNT_MAX || fail(error, "it is cut short, or states no length");
}

static void *open_sampled(FILE *file, SoundShape *shape, Error *error) {
    Sampled *sampled = memory_allocate_zeroed(1, sizeof *sampled);
    if (sampled ? start(sampled, file, shape, error) : fail_memory(error)) return sampled;
    if (sampled) close_sampled(sampled);
    return NULL;
}

// By way of floats: the library's own 16-bit samples wrap round where a lossy file overshoots.
static size_t read_sampled(void *state, int16_t *samples, size_t frames) {
    enum { BLOCK = 4096 };
    const Sampled *sampled = state;
    float block[BLOCK];
    size_t done = 0;
    while (done < frames) {
        size_t wanted = MIN(frames - done, BLOCK / sampled->channels);
        sf_count_t count = sf_readf_float(sampled->handle, block, (sf_count_t)wanted);
        if (count <= 0) break;
        for (size_t i = 0; i < (size_t)count * sampled->channels; i++) {
            float level = isnan(block[i]) ? 0 : block[i] * 32768;
            *samples++ = (int16_t)CLAMP(level, INT16_MIN, INT16_MAX);
        }
        done += (size_t)count;
    }
    return done;
}

static bool seek_sampled(void *state, int64_t frame) {
    return sf_seek(((Sampled *)state)->handle, frame, SEEK_SET) == frame;
}

const Decoder sampled_decoder = {recognize,    open_sampled,  read_sampled,
                                 seek_sampled, close_sampled, false};
const Decoder wave_decoder = {recognize_wave, open_sampled,  read_sampled,
                              seek_sampled,   close_sampled, false};

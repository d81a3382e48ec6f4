// Tracker modules (MOD, XM, S3M, IT and their kin), by libopenmpt, which opens no other file.
#include "base/numbers.h"
#include "formats/sound/decoder.h"

#include <libopenmpt/libopenmpt.h>
#include <libopenmpt/libopenmpt_stream_callbacks_file.h>
#include <math.h>

enum { RATE = 44100, CHANNELS = 2 };

static bool recognize(FILE *file) {
    return openmpt_probe_file_header_from_stream(OPENMPT_PROBE_FILE_HEADER_FLAGS_MODULES,
                                                 openmpt_stream_get_file_callbacks(), file,
                                                 openmpt_log_func_silent, NULL, NULL, NULL, NULL,
                                                 NULL) == OPENMPT_PROBE_FILE_HEADER_RESULT_SUCCESS;
}

static void *open_module(FILE *file, SoundShape *shape, Error *error) {
    static const openmpt_module_initial_ctl settings[] = {
        {"play.at_end", "continue"}, {"seek.sync_samples", "1"}, {"dither", "0"}, {NULL, NULL}};
    openmpt_module *module =
        openmpt_module_create2(openmpt_stream_get_file_callbacks(), file, openmpt_log_func_silent,
                               NULL, NULL, NULL, NULL, NULL, settings);
    if (!module) {
        error_set(error, "the module cannot be read");
        return NULL;
    }
    double seconds = openmpt_module_get_duration_seconds(module);
    *shape = (SoundShape){RATE, CHANNELS, llround(fmin(seconds, INT32_MAX) * RATE)};
    return module;
}

static size_t read_module(void *module, int16_t *samples, size_t frames) {
    return openmpt_module_read_interleaved_stereo(module, RATE, frames, samples);
}

// The library goes to the start of a row, so what is left of the way is played unheard.
static bool seek_module(void *module, int64_t frame) {
    enum { BLOCK = 1024 };
    int16_t unheard[BLOCK * CHANNELS];
    double seconds = (double)frame / RATE;
    double reached = openmpt_module_set_position_seconds(module, seconds);
    if (reached > seconds)
        reached = openmpt_module_set_position_seconds(module, fmax(0, seconds - 1));
    for (int64_t left = frame - llround(reached * RATE); left > 0; left -= BLOCK)
        if (!read_module(module, unheard, (size_t)MIN(left, BLOCK))) return false;
    return true;
}

static void close_module(void *module) {
    openmpt_module_destroy(module);
}

const Decoder module_decoder = {recognize,   open_module,  read_module,
                                seek_module, close_module, true};

// WAV and Ogg Vorbis alone, for the page of a game that has no other kind of sound file.
#include "formats/sound/decoder.h"

#include <sndfile.h>

const Decoder *const DECODERS[] = {&vorbis_decoder, &wave_decoder, NULL};
const char NO_DECODER[] = "not a WAV or Ogg Vorbis file (a page reads other sounds only if its "
                          "game had such a file when it was exported)";

// These stand in for libsndfile's own, which would bring in FLAC, Opus and mpg123.
#define LEAVE_OUT(name, ...)                                                                       \
    int name(__VA_ARGS__);                                                                         \
    int name(__VA_ARGS__) {                                                                        \
        return SF_ERR_UNSUPPORTED_ENCODING;                                                        \
    }
#define UNUSED __attribute__((unused))

LEAVE_OUT(flac_open, UNUSED void *file)
LEAVE_OUT(ogg_open, UNUSED void *file)
LEAVE_OUT(mpeg_open, UNUSED void *file)
LEAVE_OUT(mpeg_init, UNUSED void *file, UNUSED int mode, UNUSED int with_tags)

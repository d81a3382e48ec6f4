// Every decoder. The web's lean runtime links lean/decoders.c in this file's place.
#include "formats/sound/decoder.h"

const Decoder *const DECODERS[] = {&vorbis_decoder, &sampled_decoder, &mp3_decoder, &module_decoder,
                                   NULL};
const char NO_DECODER[] = "not a WAV, Ogg, FLAC, MP3 or tracker file";

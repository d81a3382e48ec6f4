// Encodes a looping, animated GIF, piece by piece. Each frame gets a palette of its own.
#pragma once

#include "render/core/image.h"

#include <stddef.h>

// After any piece, this byte makes a whole file of what came before it.
enum { GIF_TRAILER = 0x3B };

typedef struct Gif Gif;

// Takes the next piece: one or more whole frames, the first with the file's header before it.
typedef bool GifWriter(void *context, const uint8_t *bytes, size_t size, Error *error);

// NULL when out of memory.
Gif *gif_create(int width, int height, GifWriter *write, void *context, Error *error);
// Adds a frame that lasts `seconds`; give it every frame, and it drops those that come faster than
// viewers can show. Transparent pixels are black. A frame of another size is scaled to fit.
// After a failure nothing more is written.
bool gif_add_frame(Gif *gif, const Image *frame, double seconds, Error *error);
// Writes the frames that were held back, but not the trailer, and frees the encoder.
bool gif_finish(Gif *gif, Error *error);

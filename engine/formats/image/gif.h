// Writes a looping, animated GIF to memory. Each frame gets a palette of its own.
#pragma once

#include "render/core/image.h"

#include <stddef.h>

typedef struct Gif Gif;

// NULL when out of memory.
Gif *gif_create(int width, int height, Error *error);
// Adds a frame that lasts `seconds`; give it every frame, and it drops those that come faster than
// viewers can show. Transparent pixels are black. A frame of another size is scaled to fit.
bool gif_add_frame(Gif *gif, const Image *frame, double seconds, Error *error);
// Frees the writer, and returns the file's bytes in counted memory, or NULL on failure.
void *gif_finish(Gif *gif, size_t *size, Error *error);

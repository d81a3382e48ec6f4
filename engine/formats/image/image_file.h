// Image files. PNG, BMP, GIF and JPEG are read; PNG is written. `name` is for messages.
#pragma once

#include "render/core/image.h"

#include <stddef.h>

enum { IMAGE_FILE_MAX_PIXELS = 8192 * 8192 };

// The header is checked against the limits before anything is allocated. NULL on failure.
Image *image_decode(const void *bytes, size_t size, const char *name, Error *error);
// The same, but the pixels are Colors, exactly as stored, and so are not fit to be drawn.
Image *image_decode_colors(const void *bytes, size_t size, const char *name, Error *error);
// Makes such an image an ordinary one.
void image_premultiply(Image *image);

// RGB if every pixel is opaque, else straight RGBA. The result is counted memory, or NULL.
void *image_encode_png(const Image *image, size_t *size, Error *error);

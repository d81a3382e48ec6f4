// Finds an image file's format and size without decoding it, so that a few bytes that claim a
// huge picture are refused before a decoder allocates it.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { IMAGE_PNG, IMAGE_BMP, IMAGE_GIF, IMAGE_JPEG, IMAGE_TGA } ImageFormat;

typedef struct {
    ImageFormat format;
    int64_t width, height;
    size_t gif_flags_at; // of the first frame, in the file
    size_t jpeg_scans, jpeg_channels;
    bool doubts_alpha; // the file declares none, so one that is 0 throughout is only padding
} ImageHeader;

// False for an unknown format, damage that the decoder would miss, or a file past the limits.
bool image_header_read(const uint8_t *bytes, size_t size, const char *name, bool is_texture,
                       ImageHeader *header, Error *error);

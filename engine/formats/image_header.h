// Finds an image file's format and size without decoding it, so that a few bytes that claim a
// huge picture are refused before a decoder allocates it.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { IMAGE_PNG, IMAGE_BMP, IMAGE_GIF, IMAGE_JPEG } ImageFormat;

typedef struct {
    ImageFormat format;
    int64_t width, height;
} ImageHeader;

// False for an unknown format, a damaged header or a size past the limits.
bool image_header_read(const uint8_t *bytes, size_t size, const char *name, ImageHeader *header,
                       Error *error);

// PNG reading. Use it through image_file.h.
#pragma once

#include "formats/image/image_header.h"
#include "formats/image/reducer.h"

// The pixels are Colors, as stored. `header` is that of the bytes. NULL on failure.
Image *png_decode(const uint8_t *bytes, size_t size, const ImageHeader *header, const char *name,
                  Error *error);
// Gives each row to the reducer instead.
bool png_reduce(const uint8_t *bytes, size_t size, const ImageHeader *header, const char *name,
                Reducer *reducer, Error *error);

// Image files. PNG, BMP, GIF, JPEG and TGA are read; PNG is written. `name` is for messages.
#pragma once

#include "formats/image/alpha.h"

#include <stddef.h>

enum { IMAGE_FILE_MAX_PIXELS = 8192 * 8192 };
enum { TEXTURE_FILE_MAX_SIDE = 65535, TEXTURE_FILE_MAX_PIXELS = 20000 * 20000 };

// The header is checked against the limits before anything is allocated. NULL on failure.
Image *image_decode(const void *bytes, size_t size, const char *name, Error *error);
// The same, but the pixels are Colors, exactly as stored, and so are not fit to be drawn.
Image *image_decode_colors(const void *bytes, size_t size, const char *name, Error *error);
// For a model: a picture past an image's limits is shrunk to fit them. With `opaque`, alpha is
// ignored, and the colours under it show.
Image *image_decode_texture(const void *bytes, size_t size, const char *name, bool opaque,
                            Error *error);

// RGB if every pixel is opaque, else straight RGBA. The result is counted memory, or NULL.
void *image_encode_png(const Image *image, size_t *size, Error *error);

typedef enum {
    PNG_COLOR,
    PNG_DEPTH, // 16-bit grey: the distance along the view, in units; 0 where nothing was drawn
    PNG_MASK   // 8-bit grey: white where anything has left a depth
} PngContent;

typedef struct {
    const Image *image; // for its depth, target_complete_depth must have been called
    PngContent content;
    double depth_unit;
    char *bytes; // the result, in counted memory; NULL when out of memory
    size_t size;
} PngFile;

// The workers share the files, or the rows of a single one. Speed comes before size.
void image_encode_pngs(PngFile *files, size_t count);

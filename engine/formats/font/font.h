// A face at one size, or glyphs cut from a picture. Each glyph is a small Image, made once, so that
// text is drawn as tinted sprites. Main thread only.
#pragma once

#include "render/core/image.h"

#include <stddef.h>

enum { FONT_MAX_SIZE = 1024 };

typedef enum { FACE_SANS, FACE_MONO } FontFace;

typedef struct Glyph {
    Image *image; // NULL for one with no ink
    int x, y;     // of the image, from the pen at the top of the line
    int advance;
    uint32_t code;
    bool loaded;
} Glyph;

typedef struct Font {
    Shared shared;
    int height, ascent, descent; // the descent is negative
    double line_height;          // multiplies `height` between lines
    int size;                    // of the em; 0 for an image font
    Filter filter;               // set it with font_set_filter
    struct FontCache *cache;
} Font;

// `size` is the em's height in pixels, 1 to FONT_MAX_SIZE. Both are NULL on failure.
Font *font_open_face(FontFace face, int size, Error *error);
// Takes over `bytes`, a TrueType or OpenType file in counted memory, also on failure.
Font *font_open_file(void *bytes, size_t length, int size, const char *name, Error *error);
// The glyphs stand in a row, parted by the colour of the picture's first pixel, and `characters`
// names them in UTF-8. `spacing` is added to each one's width.
Font *font_open_image(const Image *picture, const char *characters, size_t length, int spacing,
                      const char *name, Error *error);
const void *font_face_bytes(FontFace face, size_t *size);

void font_set_filter(Font *font, Filter filter);
// The font whose glyphs best serve this one's, drawn `scale` times as large. It may be the same,
// and lasts until the next call. NULL when out of memory.
Font *font_for_scale(Font *font, double scale);

bool font_has_glyph(const Font *font, uint32_t code);
// A character that a face lacks gives the replacement character, and one that an image font lacks
// a glyph of no width. NULL when out of memory.
const Glyph *font_glyph(Font *font, uint32_t code);
// What is added to the pen between two glyphs.
int font_kerning(Font *font, const Glyph *first, const Glyph *second);

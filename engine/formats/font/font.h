// A face at one size. Each glyph is rendered once, into a small white Image, so that text is drawn
// as tinted sprites. Main thread only.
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
    struct FontCache *cache;
} Font;

// `size` is the em's height in pixels, 1 to FONT_MAX_SIZE. Both are NULL on failure.
Font *font_open_face(FontFace face, int size, Error *error);
// Takes over `bytes`, a TrueType or OpenType file in counted memory, also on failure.
Font *font_open_file(void *bytes, size_t length, int size, const char *name, Error *error);
const void *font_face_bytes(FontFace face, size_t *size);

// A character that the face lacks gives the replacement character. NULL when out of memory.
const Glyph *font_glyph(Font *font, uint32_t code);
// What is added to the pen between two glyphs.
int font_kerning(Font *font, const Glyph *first, const Glyph *second);

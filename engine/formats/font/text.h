// Lays out UTF-8 text. Measuring and drawing move the same pen, so they cannot disagree.
#pragma once

#include "formats/font/font.h"

typedef struct {
    Font *font;
    const char *next, *end;
    const Glyph *glyph; // the last one read
    int64_t x;          // where that begins
    int64_t width;      // where it ends
    bool out_of_memory;
} Pen;

// Reads a character; a byte that is not UTF-8 gives the replacement character. False at the end,
// and when out of memory.
bool pen_advance(Pen *pen);

typedef struct {
    const char *start, *end;
    int64_t width;
    bool wrapped; // it ends because it is full
} TextLine;

typedef struct {
    Font *font;
    const char *next, *end;
    double limit; // the widest line; it may be infinite
    bool done, out_of_memory;
} TextLines;

// Lines end at a line feed, or at the last spaces that fit, or within a word that is too long.
// False when there are no more, and when out of memory.
bool text_next_line(TextLines *lines, TextLine *line);

#include "formats/font/text.h"

#include "formats/font/utf8.h"

bool pen_advance(Pen *pen) {
    if (pen->next == pen->end) return false;
    const Glyph *glyph = font_glyph(pen->font, read_character(&pen->next, pen->end));
    if (!glyph) {
        pen->out_of_memory = true;
        return false;
    }
    pen->x = pen->width + (pen->glyph ? font_kerning(pen->font, pen->glyph, glyph) : 0);
    pen->width = pen->x + glyph->advance;
    pen->glyph = glyph;
    return true;
}

bool text_next_line(TextLines *lines, TextLine *line) {
    if (lines->done) return false;
    Pen pen = {.font = lines->font, .next = lines->next, .end = lines->end};
    *line = (TextLine){.start = pen.next, .end = pen.next};
    TextLine before_spaces = *line;
    const char *word = NULL; // the start of the last word that follows another
    bool indent = true;      // there have been only spaces
    while (pen_advance(&pen)) {
        uint32_t code = pen.glyph->code;
        if (code == '\n') {
            lines->next = pen.next;
            return true;
        }
        bool space = code == ' ' || code == '\t';
        if (space && !indent && word != line->end) before_spaces = *line;
        if (space && !indent) word = pen.next;
        indent = indent && space;
        if (!space && line->width && pen.glyph->advance && (double)pen.width > lines->limit) {
            lines->next = word ? word : line->end;
            if (word) *line = before_spaces;
            line->wrapped = true;
            return true;
        }
        line->end = pen.next;
        line->width = pen.width;
    }
    lines->done = true;
    lines->out_of_memory = pen.out_of_memory;
    return !pen.out_of_memory;
}

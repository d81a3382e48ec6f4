// An OFF file's keyword and counts.
#include "formats/mesh/off.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { PREAMBLE_WORDS = 200 };

static bool read_prefix(Token prefix, OffHeader *header) {
    for (size_t i = 0; i < prefix.length; i++) {
        switch (prefix.text[i]) {
        case 'S':
        case 's':
            if (++i == prefix.length || toupper((uint8_t)prefix.text[i]) != 'T') return false;
            header->uvs = true;
            break;
        case 'C':
        case 'c': header->colors = true; break;
        case 'N': header->normals = true; break;
        case 'n': header->names_dimension = true; break;
        case '4': header->homogeneous = true; break;
        default: return false;
        }
    }
    return true;
}

// Takes the next word, or only its keyword where a count is glued to that.
static bool read_keyword(Tokenizer *text, OffHeader *header) {
    Token word = tokenizer_word(text);
    size_t length = word.length;
    while (length && isdigit((uint8_t)word.text[length - 1]))
        length--;
    *header = (OffHeader){.dimension = 3};
    if (length < 3 || strncasecmp(word.text + length - 3, "OFF", 3) != 0 ||
        !read_prefix((Token){word.text, length - 3}, header))
        return false;
    text->at = word.text + length;
    header->binary = tokenizer_accept(text, "BINARY");
    // In a keyword of small letters, an n before the counts stood for N.
    Tokenizer ahead = *text;
    double counts[4];
    size_t count = tokenizer_try_numbers(&ahead, counts, 4);
    if (header->names_dimension && word.text[length - 1] == 'f' && (count == 2 || count == 3)) {
        header->names_dimension = false;
        header->normals = true;
    }
    return true;
}

static bool at_number(Tokenizer text) {
    double number;
    return tokenizer_more(&text) && tokenizer_try_number(&text, &number);
}

// The keyword may be missing, or follow the opening of a Geomview object or a title, which may
// itself start with the word.
static bool find_keyword(Tokenizer *text, OffHeader *header) {
    if (!tokenizer_more(text)) return tokenizer_fail(text, "the file holds no model");
    const char *start = text->at;
    OffHeader opening;
    bool opens_with_keyword = read_keyword(text, &opening);
    *header = opening;
    if (opens_with_keyword && (header->binary || at_number(*text))) return true;
    const char *after_opening = text->at;
    for (int i = 0; i < PREAMBLE_WORDS; i++) {
        double counts[2];
        Tokenizer ahead = *text;
        // Two numbers that open a line are data, and not a title.
        if (!tokenizer_more_on_line(&ahead) && tokenizer_more(&ahead) &&
            tokenizer_try_numbers(&ahead, counts, 2) == 2)
            break;
        if (read_keyword(text, header) && (header->binary || at_number(*text))) return true;
    }
    if (opens_with_keyword) {
        *header = opening;
        text->at = after_opening;
        return true;
    }
    *header = (OffHeader){.dimension = 3};
    text->at = start;
    if (at_number(*text)) return true;
    if (tokenizer_accept(text, "v") || tokenizer_accept(text, "mtllib"))
        return tokenizer_fail(text, "this is an OBJ file, so its name must end in .obj");
    return tokenizer_fail_expected(text, "the keyword OFF");
}

bool off_read_integer(Tokenizer *text, const char *what, int64_t low, int64_t high,
                      uint32_t *count) {
    int64_t value;
    if (!tokenizer_integer(text, what, low, high, &value)) return false;
    *count = (uint32_t)value;
    return true;
}

// The count of edges is of no use, and may be missing. Stella adds one of cells to 4OFF.
static void skip_other_counts(Tokenizer *text, const OffHeader *header) {
    double numbers[3];
    Tokenizer ahead = *text;
    bool same_line = tokenizer_more_on_line(&ahead);
    tokenizer_more(&ahead);
    size_t count = tokenizer_try_numbers(&ahead, numbers, 3);
    if ((count == 1 && (same_line || header->dimension > 1)) ||
        (same_line && count == 2 && header->homogeneous))
        *text = ahead;
    else if (same_line)
        tokenizer_try_numbers(text, numbers, 1);
}

bool off_read_header(Tokenizer *text, OffHeader *header) {
    if (!find_keyword(text, header)) return false;
    if (header->binary) return true;
    if (header->names_dimension &&
        !off_read_integer(text, "the dimension", 1, OFF_MAX_DIMENSION, &header->dimension))
        return false;
    if (!off_read_integer(text, "the count of vertices", 0, MESH_MAX_COUNT - 1,
                          &header->vertex_count) ||
        !off_read_integer(text, "the count of faces", 0, MESH_MAX_COUNT - 1, &header->face_count))
        return false;
    // A number takes a digit and a space, and the least face has two numbers.
    uint64_t least =
        2 * (header->vertex_count * off_position_columns(header) + 2ULL * header->face_count);
    if (least > (uint64_t)(text->end - text->at))
        return tokenizer_fail(text, "the file is too short to hold %u vertices and %u faces",
                              header->vertex_count, header->face_count);
    skip_other_counts(text, header);
    return true;
}

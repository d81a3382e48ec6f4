// Decodes UTF-8.
#pragma once

#include <stdint.h>

enum { REPLACEMENT = 0xFFFD };

// Reads at least one byte. One that is not UTF-8 gives the replacement character.
static inline uint32_t read_character(const char **next, const char *end) {
    enum { LAST = 0x10FFFF };
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = (uint8_t) * (*next)++;
    if (code < 0x80) return code;
    if (code < 0xC0 || code >= 0xF8) return REPLACEMENT;
    int more = 1 + (code >= 0xE0) + (code >= 0xF0);
    code &= 0x3FU >> more;
    for (int i = 0; i < more; i++) {
        if (*next == end || (**next & 0xC0) != 0x80) return REPLACEMENT;
        code = code << 6 | (*(*next)++ & 0x3F);
    }
    return code < least[more] || code > LAST ? REPLACEMENT : code;
}

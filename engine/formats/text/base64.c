#include "formats/text/base64.h"

#include <string.h>

enum { NO_DIGIT = 0xFF };

bool base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256];
    memset(values, NO_DIGIT, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)alphabet[i]] = i;
    values['-'] = values['+'];
    values['_'] = values['/'];
    const uint8_t *at = (const uint8_t *)text, *end = at + length;
    uint8_t *to = bytes;
    uint32_t held = 0, held_bits = 0;
    while (at < end) {
        for (; !held_bits && end - at >= 4; at += 4, to += 3) {
            uint32_t a = values[at[0]], b = values[at[1]], c = values[at[2]], d = values[at[3]];
            if ((a | b | c | d) == NO_DIGIT) break;
            uint32_t word = __builtin_bswap32(a << 26 | b << 20 | c << 14 | d << 8);
            memcpy(to, &word, sizeof word);
        }
        if (at == end) break;
        uint8_t byte = *at++;
        if (values[byte] == NO_DIGIT) {
            if (!byte || !strchr("= \t\r\n", byte)) return false;
            if (byte == '=') held_bits = 0;
            continue;
        }
        held = held << 6 | values[byte];
        held_bits += 6;
        if (held_bits >= 8) *to++ = (uint8_t)(held >> (held_bits -= 8));
    }
    *size = (size_t)(to - bytes);
    return true;
}

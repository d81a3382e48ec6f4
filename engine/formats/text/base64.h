// Base64, in either alphabet, with or without padding.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Enough for what so much text holds.
static inline size_t base64_room(size_t length) {
    return length / 4 * 3 + 3;
}

// White space is passed over. False at any other byte that does not belong.
bool base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size);

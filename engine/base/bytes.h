// Numbers as files store them, at any alignment. Every processor that we build for is
// little-endian.
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint16_t little_u16(const void *at) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline int16_t little_i16(const void *at) {
    return (int16_t)little_u16(at);
}

static inline uint32_t little_u32(const void *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline float little_float(const void *at) {
    float value;
    memcpy(&value, at, sizeof value);
    return value;
}

static inline uint16_t big_u16(const void *at) {
    return __builtin_bswap16(little_u16(at));
}

static inline uint32_t big_u32(const void *at) {
    return __builtin_bswap32(little_u32(at));
}

// Where a short `word`, which is not empty, first stands in `bytes`, or NULL.
static inline const void *bytes_find(const void *bytes, size_t size, const void *word,
                                     size_t length) {
    const char *at = bytes, *end = at + size;
    for (; (size_t)(end - at) >= length; at++) {
        at = memchr(at, *(const char *)word, (size_t)(end - at) - length + 1);
        if (!at || memcmp(at, word, length) == 0) return at;
    }
    return NULL;
}

// Copies, and returns the end of the copy.
static inline void *bytes_append(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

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

static inline uint32_t big_u32(const void *at) {
    return __builtin_bswap32(little_u32(at));
}

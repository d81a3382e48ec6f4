// A 64-bit checksum, to tell contents apart. It is no defence against forgery.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t digest_word(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9E3779B97F4A7C15;
    digest = (digest ^ digest >> 32) * 0xD6E8FEB86659FD93;
    return digest ^ digest >> 29;
}

static inline uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    uint64_t word;
    size_t whole = size - size % sizeof word;
    for (size_t i = 0; i < whole; i += sizeof word) {
        memcpy(&word, (const char *)bytes + i, sizeof word);
        digest = digest_word(digest, word);
    }
    word = 0;
    if (size > whole) memcpy(&word, (const char *)bytes + whole, size - whole);
    return digest_word(digest_word(digest, word), size + 1);
}

#define DIGEST_ARRAY(digest, array)                                                                \
    digest_bytes(digest, (array).items, (array).count * sizeof *(array).items)

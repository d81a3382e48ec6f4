// The input is taken in words of eight bytes. A run of zero words becomes a zero and then a match
// at a distance of 1; the bytes of any other word are literals. RFC 1951 has the terms.
#include "formats/image/zero_runs.h"

#include "base/numbers.h"

#include <libdeflate.h>
#include <string.h>

enum { WORD = 8, LONGEST_RUN = 32 };                           // the latter in words
enum { END_OF_BLOCK = 256, SYMBOLS = 285, LONGEST_CODE = 14 }; // so four codes fit one write

typedef struct {
    uint16_t bits, length;
} Code;

typedef struct {
    uint8_t *to;
    uint64_t pending;
    unsigned count;
} Bits;

static inline void add_bits(Bits *bits, uint64_t value, unsigned count) {
    bits->pending |= value << bits->count;
    bits->count += count;
}

static inline void flush_bits(Bits *bits) {
    memcpy(bits->to, &bits->pending, sizeof bits->pending);
    bits->to += bits->count / 8;
    bits->pending >>= bits->count & ~7U;
    bits->count %= 8;
}

static inline void put_bits(Bits *bits, uint64_t value, unsigned count) {
    add_bits(bits, value, count);
    flush_bits(bits);
}

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// In words, from 1. The first is known to be zero.
static inline size_t run_at(const uint8_t *at, const uint8_t *end) {
    size_t most = MIN((size_t)(end - at) / WORD, LONGEST_RUN), count = 1;
    while (count < most && !word_at(at + count * WORD))
        count++;
    return count;
}

typedef struct {
    unsigned symbol, extra, extra_length;
} Match;

static inline Match match_of(size_t words) {
    unsigned excess = (unsigned)words * WORD - 1 - 3; // over the shortest match
    unsigned shift = 31 - (unsigned)__builtin_clz(excess) - 2;
    return (Match){END_OF_BLOCK + 1 + 4 * shift + (excess >> shift), excess & ((1U << shift) - 1),
                   shift};
}

// A grey pixel is three equal bytes in a row, which would wait for each other in a single table.
static void count_symbols(const uint8_t *at, const uint8_t *end, uint32_t counts[SYMBOLS]) {
    uint32_t tables[4][SYMBOLS] = {{[END_OF_BLOCK] = 1}};
    while (end - at >= WORD) {
        uint64_t word = word_at(at);
        if (!word) {
            size_t run = run_at(at, end);
            tables[0][0]++;
            tables[0][match_of(run).symbol]++;
            at += run * WORD;
            continue;
        }
#pragma GCC unroll 8
        for (int i = 0; i < WORD; i++)
            tables[i % 4][word >> 8 * i & 255]++;
        at += WORD;
    }
    for (; at < end; at++)
        tables[0][*at]++;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        counts[symbol] =
            tables[0][symbol] + tables[1][symbol] + tables[2][symbol] + tables[3][symbol];
}

// Shannon's lengths, with a floor under rare symbols, always leave room. A decoder wants none left,
// so it goes to those whose codes are longest for their counts.
static void choose_lengths(const uint32_t counts[SYMBOLS], Code codes[SYMBOLS]) {
    uint64_t total = 0, room = 1 << LONGEST_CODE;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        total += counts[symbol];
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
        uint64_t share = MAX(counts[symbol] * (uint64_t)((1 << LONGEST_CODE) - SYMBOLS) / total, 1);
        int size = 63 - __builtin_clzll(share);
        codes[symbol].length = counts[symbol] ? LONGEST_CODE - size : 0;
        room -= counts[symbol] ? 1U << size : 0;
    }
    for (uint64_t least = 2 * total; room; least -= least / 8 + 1) {
        for (int symbol = 0; symbol < SYMBOLS; symbol++) {
            Code *code = &codes[symbol];
            uint64_t cost = 1U << (LONGEST_CODE - code->length);
            if (code->length < 2 || cost > room || (uint64_t)counts[symbol] << code->length < least)
                continue;
            code->length--;
            room -= cost;
        }
        least = MAX(least, 2);
    }
}

// A Huffman code is written from its highest bit, and all else from the lowest.
static uint16_t reverse(unsigned value, unsigned length) {
    unsigned reversed = 0;
    for (unsigned i = 0; i < length; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return (uint16_t)reversed;
}

static void assign_codes(Code codes[SYMBOLS]) {
    unsigned next[LONGEST_CODE + 2] = {0};
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        next[codes[symbol].length + 1] += codes[symbol].length > 0;
    for (int length = 1; length <= LONGEST_CODE; length++)
        next[length] = (next[length] + next[length - 1]) * 2;
    for (Code *code = codes; code < codes + SYMBOLS; code++)
        code->bits = reverse(next[code->length]++, code->length);
}

// Each length is written as four plain bits. There are two distances, of one bit each.
static void put_header(Bits *bits, const Code codes[SYMBOLS]) {
    enum { ZLIB = 0x0178, LAST_DYNAMIC_BLOCK = 5, LENGTH_CODES = 19, REPEAT_CODES = 3 };
    put_bits(bits, ZLIB, 16);
    put_bits(bits, LAST_DYNAMIC_BLOCK | (SYMBOLS - 257) << 3 | 1 << 8 | (LENGTH_CODES - 4) << 13,
             17);
    for (int i = 0; i < LENGTH_CODES; i++)
        put_bits(bits, i < REPEAT_CODES ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS + 2; symbol++)
        put_bits(bits, reverse(symbol < SYMBOLS ? codes[symbol].length : 1, 4), 4);
}

size_t zero_runs_bound(size_t size) {
    enum { HEADER_AND_SLACK = 256 };
    return HEADER_AND_SLACK + divide_up(size, 8) * LONGEST_CODE;
}

size_t zero_runs_pack(const uint8_t *bytes, size_t size, uint8_t *stream) {
    const uint8_t *at = bytes, *end = bytes + size;
    uint32_t counts[SYMBOLS];
    Code codes[SYMBOLS];
    count_symbols(at, end, counts);
    choose_lengths(counts, codes);
    assign_codes(codes);
    Bits header = {stream, 0, 0};
    put_header(&header, codes);
    Bits bits = header;
    while (end - at >= WORD) {
        uint64_t word = word_at(at);
        if (!word) {
            size_t run = run_at(at, end);
            Match match = match_of(run);
            add_bits(&bits, codes[0].bits, codes[0].length);
            add_bits(&bits, codes[match.symbol].bits, codes[match.symbol].length);
            put_bits(&bits, match.extra, match.extra_length + 1); // and the distance's 0
            at += run * WORD;
            continue;
        }
#pragma GCC unroll 8
        for (int i = 0; i < WORD; i++) {
            Code code = codes[word >> 8 * i & 255];
            add_bits(&bits, code.bits, code.length);
            if (i % 4 == 3) flush_bits(&bits);
        }
        at += WORD;
    }
    for (; at < end; at++)
        put_bits(&bits, codes[*at].bits, codes[*at].length);
    put_bits(&bits, codes[END_OF_BLOCK].bits, codes[END_OF_BLOCK].length);
    put_bits(&bits, 0, -bits.count % 8);
    put_bits(&bits, __builtin_bswap32(libdeflate_adler32(1, bytes, size)), 32);
    return (size_t)(bits.to - stream);
}

// Decimal numbers from text, eight digits at a time.
// Each function returns the place after the number, or NULL, and reads nothing from `end` on.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { DECIMAL_QUICK_REACH = 32 }; // bytes that must be readable for the `quick` functions

// Any finite number: an optional sign, digits with an optional point, an optional exponent.
const char *decimal_read(const char *at, const char *end, double *number);

// The value of the up to eight digits at `at`, and how many there are.
static inline uint64_t decimal_digit_run(const char *at, unsigned *count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first digit is the low byte");
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    bytes ^= 0x3030303030303030;
    uint64_t others = (bytes | (bytes + 0x7676767676767676)) & 0x8080808080808080;
    unsigned bits = others ? (unsigned)__builtin_ctzll(others) - 7 : 64;
    *count = bits / 8;
    if (bits == 0) return 0;
    bytes <<= 64 - bits;
    bytes = (bytes * (10 * 0x100 + 1) >> 8) & 0x00FF00FF00FF00FF;
    bytes = (bytes * (100 * 0x10000 + 1) >> 16) & 0x0000FFFF0000FFFF;
    return bytes * (10000 * 0x100000000 + 1) >> 32;
}

// One to eight digits. The caller checks what follows them.
static inline const char *decimal_quick_integer(const char *at, uint32_t *integer) {
    unsigned count;
    *integer = (uint32_t)decimal_digit_run(at, &count);
    return count ? at + count : NULL;
}

extern const uint64_t decimal_powers[17];

// Ends a number whose `digits` have been read, the last `fraction` of them after the point.
const char *decimal_finish(const char *at, const char *end, int64_t digits, int64_t fraction,
                           bool negative, double *number);

// As decimal_read, with the common spellings inline.
static inline const char *decimal_quick_number(const char *start, const char *end, double *number) {
    bool negative = *start == '-';
    const char *at = start + negative;
    unsigned whole = 1, fraction = 0, more;
    uint64_t digits = (uint64_t)(*at - '0');
    if (at[1] != '.' || digits > 9) digits = decimal_digit_run(at, &whole);
    at += whole;
    if (*at == '.') {
        uint64_t run = decimal_digit_run(at + 1, &fraction);
        digits = digits * decimal_powers[fraction] + run;
        if (fraction == 8) {
            run = decimal_digit_run(at + 9, &more);
            digits = digits * decimal_powers[more] + run;
            fraction += more;
        }
        at += 1 + fraction;
    }
    if (whole + fraction - 1 >= 18 || (unsigned)(*at - '0') < 10)
        return decimal_read(start, end, number);
    if ((*at | 32) == 'e')
        return decimal_finish(at, end, (int64_t)digits, fraction, negative, number);
    // Signs are as good as random, so no branch may depend on one.
    static const double signs[] = {1, -1};
    *number = (double)(int64_t)digits / (double)(int64_t)decimal_powers[fraction] * signs[negative];
    return at;
}

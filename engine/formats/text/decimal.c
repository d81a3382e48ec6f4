#include "formats/text/decimal.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXACT_POWERS = 22, EXPONENT_LIMIT = 1000000000 };

const uint64_t decimal_powers[17] = {1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7, 1e8,
                                     1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16};

static bool is_digit(const char *at, const char *end) {
    return at < end && (unsigned)(*at - '0') < 10;
}

static const char *read_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

// An `e` with no digits after it is not part of the number.
static inline const char *read_exponent(const char *start, const char *end, int64_t *exponent) {
    if (start == end || (*start | 32) != 'e') return start;
    bool negative;
    const char *at = read_sign(start + 1, end, &negative);
    if (!is_digit(at, end)) return start;
    int64_t value = 0;
    for (; is_digit(at, end); at++)
        value = MIN(value * 10 + (*at - '0'), EXPONENT_LIMIT);
    *exponent += negative ? -value : value;
    return at;
}

static double scale(int64_t digits, int64_t exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent >= -EXACT_POWERS && exponent <= EXACT_POWERS)
        return exponent < 0 ? (double)digits / powers[-exponent]
                            : (double)digits * powers[exponent];
    char text[48];
    snprintf(text, sizeof text, "%llde%lld", (long long)digits, (long long)exponent);
    return strtod(text, NULL);
}

const char *decimal_finish(const char *at, const char *end, int64_t digits, int64_t fraction,
                           bool negative, double *number) {
    int64_t exponent = -fraction;
    at = read_exponent(at, end, &exponent);
    *number = scale(digits, exponent) * (1 - 2 * negative);
    return isfinite(*number) ? at : NULL;
}

const char *decimal_read(const char *at, const char *end, double *number) {
    bool negative, any = false, after_point = false;
    int64_t digits = 0, exponent = 0;
    for (at = read_sign(at, end, &negative);; at++) {
        if (is_digit(at, end)) {
            bool fits = digits < (int64_t)1e17;
            if (fits) digits = digits * 10 + (*at - '0');
            exponent += !fits - after_point;
            any = true;
        } else if (at < end && *at == '.' && !after_point) {
            after_point = true;
        } else {
            break;
        }
    }
    return any ? decimal_finish(at, end, digits, -exponent, negative, number) : NULL;
}

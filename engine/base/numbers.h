// Small arithmetic that every layer needs.
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// These evaluate an argument twice. If `a` is NaN they give `b`, so CLAMP turns NaN into `low`,
// and a clamped float is always safe to convert to an integer.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) ((value) > (low) ? MIN(value, high) : (low))

static inline size_t divide_up(size_t count, size_t size) {
    return (count + size - 1) / size;
}

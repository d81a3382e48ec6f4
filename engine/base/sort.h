// A stable radix sort, for long lists where qsort's calls would dominate.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *keys;
    uint32_t *values;
} Keyed;

// Sorts by the keys' bits that are set in `mask`. `spare` has room for as many; the two may change
// places.
void sort_keyed(Keyed *items, Keyed *spare, uint32_t count, uint64_t mask);

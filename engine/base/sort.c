#include "base/sort.h"

#include <string.h>

enum { WIDE_DIGIT = 10, NARROW_DIGIT = 6, FEWEST_FOR_WIDE = 512 };

void sort_keyed(Keyed *items, Keyed *spare, uint32_t count, uint64_t mask) {
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++)
        differing |= (items->keys[i] ^ items->keys[0]) & mask;
    int width = count < FEWEST_FOR_WIDE ? NARROW_DIGIT : WIDE_DIGIT;
    for (int shift = 0; shift < 64; shift += width) {
        uint32_t digits = differing >> shift & ((1U << width) - 1), starts[(1 << WIDE_DIGIT) + 1];
        if (!digits) continue;
        Keyed from = *items, to = *spare;
        memset(starts, 0, (digits + 2) * sizeof *starts);
        for (uint32_t i = 0; i < count; i++)
            starts[(from.keys[i] >> shift & digits) + 1]++;
        for (uint32_t digit = 1; digit <= digits; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = starts[from.keys[i] >> shift & digits]++;
            to.keys[place] = from.keys[i];
            to.values[place] = from.values[i];
        }
        *items = to;
        *spare = from;
    }
}

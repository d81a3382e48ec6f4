// Reads the same columns from many rows of a picture. Where they are near each other, two vectors
// hold them, which are several times faster to load than the columns are to gather.
#pragma once

#include "base/gather.h"

#include <stddef.h>

typedef struct {
    const uint32_t *first;
    vint offsets;
    bool nearby;
} RowReader;

// Two vectors must be readable from any of the columns.
INLINE RowReader row_reader(const uint32_t *values, vint columns) {
    int first = columns[0] < columns[LANES - 1] ? columns[0] : columns[LANES - 1];
    vint offsets = columns - first;
    return (RowReader){values + first, offsets, !any_lane(offsets | (2 * LANES - 1 - offsets))};
}

// `start` is where the row begins among the values.
INLINE vuint read_row(const RowReader *reader, ptrdiff_t start) {
    const uint32_t *values = reader->first + start;
    return LANES > 4 && reader->nearby
               ? pick_lanes(load_uint(values), load_uint(values + LANES), reader->offsets)
               : gather_uint(values, reader->offsets);
}

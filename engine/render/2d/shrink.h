// Shrinks an image by averaging, which is how stills are anti-aliased.
#pragma once

#include "base/isa.h"
#include "render/core/image.h"

enum { SHRINK_MAX_FACTOR = 16 }; // so that a square's sums fit in 16 bits

typedef struct {
    const Image *from;
    Image *to; // as many whole squares as fit in `from`
    int factor;
} Shrink;

// A PoolJob that fills one row of a Shrink's result.
KERNEL_DECLARE(void, shrink_row, (void *context, size_t row, int worker));

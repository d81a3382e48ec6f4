// Moving rectangles of 32-bit values between a tile's planes and the target.
#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

// Pitches count values.
typedef void PlaneCopy(void *to, size_t to_pitch, const void *from, size_t from_pitch, int width,
                       int height);
KERNEL_DECLARE(void, plane_fill, (void *to, size_t pitch, int width, int height, uint32_t value));
KERNEL_DECLARE(void, plane_copy,
               (void *to, size_t to_pitch, const void *from, size_t from_pitch, int width,
                int height));
// For a target too large to stay in the cache.
KERNEL_DECLARE(void, plane_stream,
               (void *to, size_t to_pitch, const void *from, size_t from_pitch, int width,
                int height));

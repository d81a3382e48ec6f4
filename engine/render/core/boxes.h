// Rectangles packed so that a tile finds those that touch it a vector at a time. Searching them
// costs less than sorting them into bins would, and leaves no serial step.
#pragma once

#include "base/isa.h"
#include "render/core/tile.h"

#include <stdint.h>

// MAX_LANES rectangles. Each corner is two 16-bit halves, x low. A zeroed one is empty.
typedef struct {
    uint32_t top_left[MAX_LANES], bottom_right[MAX_LANES];
} Boxes;

// `rect` lies within a target. An empty one must be zeroed.
static inline void boxes_set(Boxes *boxes, size_t index, Rect rect) {
    Boxes *group = &boxes[index / MAX_LANES];
    group->top_left[index % MAX_LANES] = rect.left | (uint32_t)rect.top << 16;
    group->bottom_right[index % MAX_LANES] = rect.right | (uint32_t)rect.bottom << 16;
}

static inline Rect box_unpack(uint32_t top_left, uint32_t bottom_right) {
    return (Rect){(uint16_t)top_left, (uint16_t)(top_left >> 16), (uint16_t)bottom_right,
                  (uint16_t)(bottom_right >> 16)};
}

static inline Rect boxes_get(const Boxes *boxes, size_t index) {
    const Boxes *group = &boxes[index / MAX_LANES];
    return box_unpack(group->top_left[index % MAX_LANES], group->bottom_right[index % MAX_LANES]);
}

// Lists, in order, those of the rectangles from `first` up to `end` that touch `area`, and returns
// how many. `first` starts a Boxes, and the last must be padded with empty ones. `found` needs room
// for MAX_LANES more than there are.
KERNEL_DECLARE(size_t, boxes_find,
               (const Boxes *boxes, size_t first, size_t end, Rect area, uint32_t *found));

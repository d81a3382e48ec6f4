#include "render/core/boxes.h"

#include "base/gather.h"

size_t KERNEL(boxes_find)(const Boxes *boxes, size_t first, size_t end, Rect area,
                          uint32_t *found) {
    vshort low = (vshort)splat_int(area.left | area.top << 16);
    vshort high = (vshort)splat_int(area.right | area.bottom << 16);
    size_t total = 0;
    for (; first < end; first += LANES) {
        const Boxes *group = &boxes[first / MAX_LANES];
        vshort top_left = (vshort)load_int(group->top_left + first % MAX_LANES);
        vshort bottom_right = (vshort)load_int(group->bottom_right + first % MAX_LANES);
        vint halves = (vint)((top_left - high) & (low - bottom_right));
        uint32_t touching = mask_bits(halves & (vint)((vuint)halves << 16));
        store_packed(found + total, touching, lane_numbers() + (int)first);
        total += __builtin_popcount(touching);
    }
    return total;
}

// A lane is a line, so that short lists need no sums across lanes.
#include "scene/bsp/bsp_splitter.h"

#include "base/simd.h"

void KERNEL(split_trial_count)(SplitTrial *trial) {
    for (int first = 0; first < trial->line_count; first += LANES) {
        vfloat dx = load_float(trial->dx + first), dy = load_float(trial->dy + first);
        vfloat level = dx * load_float(trial->y1 + first) - dy * load_float(trial->x1 + first);
        vfloat margin = (abs_float(dx) + abs_float(dy)) * trial->tolerance;
        vfloat above = level + margin, below = level - margin;
        vint front = {0}, back = {0}, cut = {0};
        for (int i = 0; i < trial->piece_count; i++) {
            const float *ends = trial->pieces[i];
            vfloat start = dx * ends[1] - dy * ends[0], end = dx * ends[3] - dy * ends[2];
            vint in_front = max_float(start, end) > above, behind = min_float(start, end) < below;
            front -= in_front;
            back -= behind;
            cut -= in_front & behind;
        }
        store_int(trial->front + first, front);
        store_int(trial->back + first, back);
        store_int(trial->cut + first, cut);
    }
}

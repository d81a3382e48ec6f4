#include "scene/sprite/animation.h"

#include "base/numbers.h"

// Of a frame. A time that is a whole number of frames, but for rounding, begins that frame.
static const double FRAME_TOLERANCE = 1e-6;

void animation_shift(TileAnimation *animation, size_t from, size_t to) {
    for (size_t i = 0; i < animation->count; i++)
        if (animation->tiles[i] >= from) animation->tiles[i] += (uint32_t)(to - from);
}

uint32_t animation_tile(const TileAnimation *animation, double seconds, bool *finished) {
    double steps = seconds * animation->fps + FRAME_TOLERANCE;
    uint64_t step = (uint64_t)CLAMP(steps, 0, 0x1p53), count = animation->count;
    uint64_t period = animation->mode == PLAY_BOUNCE && count > 1 ? 2 * count - 2 : count;
    uint64_t frame = animation->mode == PLAY_ONCE ? MIN(step, count - 1) : step % period;
    *finished = step >= period;
    return animation->tiles[frame < count ? frame : period - frame];
}

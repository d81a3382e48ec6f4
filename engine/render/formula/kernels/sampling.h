// The operations that read an image: its colour, its depth, and the shadow that its depth casts.
#pragma once

#include "render/formula/kernels/interpreter.h"

void KERNEL(sample_block)(const Job *job, Operation operation);

// As distance_of_depth.
INLINE vfloat distances_of(vfloat depths) {
    return select_float(depths > 0, 1 / depths, -depths);
}

// Cuts a polygon of any shape into triangles in n log n steps, if it does not cross itself.
// The triangles are often slivers.
#pragma once

#include "scene/polygon/plane_point.h"

#include <stdint.h>

typedef struct {
    Point point;
    uint32_t number; // what the triangles call it
} SweepCorner;

typedef enum { SWEEP_DONE, SWEEP_CROSSED, SWEEP_OUT_OF_MEMORY } SweepResult;

// No corner may double back. Writes count - 2 triangles, which mean nothing unless it is done.
SweepResult polygon_sweep(const SweepCorner *corners, uint32_t count, uint32_t (*triangles)[3]);

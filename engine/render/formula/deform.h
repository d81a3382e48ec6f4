// A formula for vertices: it gives each a new position. It never changes once made.
#pragma once

#include "render/formula/program.h"

typedef enum {
    DEFORM_POSITION, // x, y, z
    DEFORM_NORMAL = DEFORM_POSITION + 3,
    DEFORM_U = DEFORM_NORMAL + 3,
    DEFORM_V,
    DEFORM_COLOR, // red, green, blue and alpha, from 0 to 1
    DEFORM_INPUT_COUNT = DEFORM_COLOR + 4
} DeformInput;

typedef struct Deform {
    Shared shared;
    unsigned reads; // a bit for each DeformInput that it needs
    Program program;
} Deform;

// In `position`, the detail of an OP_PLANE is a DeformInput.
Deform *deform_compile(Graph *graph, const Term position[3], Error *error);
// As renderer_hold, for the deform and the images that it samples. NULL is accepted.
bool deform_hold(Renderer *renderer, Deform *deform);

// Moves `count` vertices, on any thread. Every array has room for `count` rounded up to MAX_LANES,
// and no output overlaps an input. Inputs that are not in `reads` may be NULL. Results may be NaN
// or infinite.
KERNEL_DECLARE(void, deform_run,
               (const Deform *deform, const float *const inputs[DEFORM_INPUT_COUNT],
                float *const outputs[3], size_t count));

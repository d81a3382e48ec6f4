// A formula over what the target holds so far. It is a command like any other, and rewrites each
// tile while that is in the cache. Only one that reads other pixels than its own needs a flush.
#pragma once

#include "render/formula/finish.h"
#include "render/formula/program.h"

typedef struct {
    Command base;
    Program program;
    Finish finish;
} EffectCommand;

// Flushes, and gives what the target holds as an image that later drawing leaves alone, until this
// is next called for that target. NULL when out of memory.
Image *effect_take_picture(Renderer *renderer);

// Replaces each pixel inside the scissor with `color`, which is premultiplied. Its inputs are
// OP_COLOR, PLANE_DISTANCE, RAMP_COLUMN and RAMP_ROW. It may sample the target's depth.
bool effect_apply(Renderer *renderer, Graph *graph, const Term color[4], Error *error);

KERNEL_DECLARE(void, effect_draw, (const Command *command, Tile *tile, Rect area));

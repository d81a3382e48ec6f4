// What the renderer needs of a compiled lighting formula, whose struct begins with a Formula.
#pragma once

#include "base/shared.h"
#include "render/tile.h"

// For each pixel of `area` whose `tile->unlit` is not 0: works out its lit colour, lays that over
// `tile->color` by the unlit colour's alpha, and sets `unlit` to 0. Runs on a worker. No pixel
// outside `area` waits, so whole vectors may be processed.
typedef void FormulaRun(const Formula *formula, const View *view, Tile *tile, Rect area);

struct Formula {
    Shared shared;
    unsigned planes; // a bit for each Plane that it reads; rasterizers fill no others
    FormulaRun *run;
};

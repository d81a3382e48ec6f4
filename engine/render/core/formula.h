// What the renderer needs of a compiled lighting formula, whose struct begins with a Formula.
#pragma once

#include "base/shared.h"
#include "render/core/tile.h"

// For each pixel of `area` whose `tile->unlit` is not 0: works out its lit colour, lays that over
// `tile->color` by the unlit colour's alpha, and sets `unlit` to 0. Runs on a worker. No pixel
// outside `area` waits, so whole vectors may be processed.
typedef void FormulaRun(const Formula *formula, const View *view, Tile *tile, Rect area);

// Up to TILE_MAX_HEIGHT places on one wall or floor, which differ in distance alone.
typedef struct {
    float planes[PLANE_COUNT];
    const float *distances; // readable in whole vectors
    int count;
} Stretch;

// Writes, in whole vectors, what light_channels is to multiply the colour at each place by.
typedef void FormulaGain(const Formula *formula, const Stretch *stretch, uint32_t *blue_red,
                         uint32_t *green);

struct Formula {
    Shared shared;
    unsigned planes;   // a bit for each Plane that it reads; rasterizers fill no others
    bool gives_alpha;  // which multiplies the surface's, so all surfaces are translucent under it
    bool reads_anchor; // so billboards cannot wait together
    FormulaRun *run;
    // Set if the formula is the colour times a factor that a Stretch tells. A wall then needs it
    // once for each column, and a floor once for each row, and they are lit as they are painted.
    FormulaGain *gain;
};

// Whether even opaque surfaces are blended with what is behind them.
static inline bool drawing_blends(Blend blend, const Formula *formula) {
    return blend == BLEND_ADD || blend == BLEND_MULTIPLY || (formula && formula->gives_alpha);
}

static inline bool command_blends(const SpatialCommand *command) {
    return drawing_blends(command->blend, command->formula);
}

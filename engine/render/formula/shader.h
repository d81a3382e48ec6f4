// A formula for pixels: a program whose inputs are a tile's planes, and whose results are a colour.
#pragma once

#include "render/core/formula.h"
#include "render/formula/program.h"

// How the results make a pixel. The last two save the passes that would unpack the unlit colour.
typedef enum {
    FINISH_PACK,  // they are its channels
    FINISH_SCALE, // they are OP_FACTORs for the unlit colour
    FINISH_SHIFT  // the unlit colour is multiplied by them, and gains addends of 0..255, as in fog
} Finish;

// Red, green and blue; then their addends, or the same again.
enum { MOST_RESULTS = 6 };

typedef struct {
    Formula base;
    Program program;
    Finish finish;
} Shader;

// Gives NULL if `color` is the default lighting. It adds a few nodes to the graph.
bool shader_compile(Graph *graph, const Term color[3], Shader **shader, Error *error);

KERNEL_DECLARE(void, shader_run, (const Formula *formula, const View *view, Tile *tile, Rect area));
KERNEL_DECLARE(void, shader_gain,
               (const Formula *formula, const Stretch *stretch, uint32_t *blue_red,
                uint32_t *green));

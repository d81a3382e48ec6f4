// A lighting formula: a program whose inputs are a tile's planes, and whose results are a colour.
#pragma once

#include "render/core/formula.h"
#include "render/formula/finish.h"
#include "render/formula/program.h"

typedef struct {
    Formula base;
    Program program;
    Finish finish;
} Shader;

// Gives NULL if `color` is the default lighting. It adds a few nodes to the graph.
bool shader_compile(Graph *graph, const Term color[4], Shader **shader, Error *error);

KERNEL_DECLARE(void, shader_run, (const Formula *formula, const View *view, Tile *tile, Rect area));
KERNEL_DECLARE(void, shader_gain,
               (const Formula *formula, const Stretch *stretch, uint32_t *blue_red,
                uint32_t *green));

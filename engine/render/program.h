// A formula compiled for the interpreter in kernels/formula.c. It never changes once made.
#pragma once

#include "render/expression.h"
#include "render/formula.h"

// The directions in which a value changes within a block of pixels.
typedef enum { SAME = 0, ACROSS = 1, DOWN = 2, BOTH = ACROSS | DOWN } Shape;

// A value over a block. SAME and ACROSS are one vector, DOWN is a float for each row, side by
// side, and BOTH is a vector for each row.
typedef struct {
    const float *values;
    int step; // floats from one vector to the next; 0 if there is only one
    Shape shape;
} Strip;

// An operand is a register's number, or the complement of a constant's.
typedef struct {
    Node node;
    int result; // a register, and none of its operands
} Instruction;

typedef struct {
    Formula base;
    Instruction *instructions; // the last one gives the lit colour's bits
    int instruction_count, register_count;
    Strip *constants;
    float *entries;
    Image *images[GRAPH_MAX_IMAGES]; // retained
    int image_count;
} Program;

// Gives NULL if `color` is the default lighting. It adds a few nodes to the graph.
bool program_compile(Graph *graph, const Term color[3], Program **program, Error *error);
// False if the graph has outgrown its limit.
bool program_check_size(const Graph *graph, Error *error);

KERNEL_DECLARE(void, program_run,
               (const Formula *formula, const View *view, Tile *tile, Rect area));

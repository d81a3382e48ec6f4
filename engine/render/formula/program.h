// A formula compiled for the interpreter in kernels/formula.c. It never changes once made.
#pragma once

#include "render/core/formula.h"
#include "render/formula/expression.h"

enum {
    PROGRAM_MAX_REGISTERS = 1024,
    GROUP_SIZE = 4 // vectors that a loop works on at a time; a register holds whole groups
};

// The directions in which a value changes within a block of pixels.
typedef enum { SAME = 0, ACROSS = 1, DOWN = 2, BOTH = ACROSS | DOWN } Variation;

// A value over a block. SAME and ACROSS are one vector, DOWN is a float for each row, side by
// side, and BOTH is a vector for each row.
typedef struct {
    const float *values;
    Variation variation;
} Slice;

// How the results make a pixel. The last two save the passes that would unpack the unlit colour.
typedef enum {
    FINISH_PACK,  // they are its channels
    FINISH_SCALE, // they are OP_FACTORs for the unlit colour
    FINISH_SHIFT  // the unlit colour is multiplied by them, and gains addends of 0..255, as in fog
} Finish;

enum { MOST_RESULTS = 6 };

// Operands and results are places in a list of slices: the constants, then the registers.
typedef struct {
    Node node;
    uint16_t result; // never one of its operands
    uint16_t room;   // where that register's vectors start
} Instruction;

typedef struct {
    Formula base;
    Instruction *instructions;
    int instruction_count, constant_count;
    int block_rows; // the vectors in a register
    Finish finish;
    int results[MOST_RESULTS]; // red, green and blue; then their addends, or the same again
    Slice *constants;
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
KERNEL_DECLARE(void, program_gain,
               (const Formula *formula, const Stretch *stretch, uint32_t *blue_red,
                uint32_t *green));

// A graph compiled for the interpreter in kernels/interpreter.c. A program does not know where its
// inputs come from or its results go: shader.h, deform.h and effect.h each add that.
#pragma once

#include "render/core/renderer.h"
#include "render/formula/expression.h"

enum {
    PROGRAM_MAX_REGISTERS = 1024,
    PROGRAM_MAX_ROWS = 128,
    PROGRAM_MAX_RESULTS = 8,
    GROUP_SIZE = 4 // vectors that a loop works on at a time; a register holds whole groups
};

// The directions in which a value changes within a block, which is one vector wide.
typedef enum { SAME = 0, ACROSS = 1, DOWN = 2, BOTH = ACROSS | DOWN } Variation;

// A value over a block. SAME and ACROSS are one vector, DOWN is a float for each row, side by
// side, and BOTH is a vector for each row.
typedef struct {
    const float *values;
    Variation variation;
} Slice;

// Operands and results are places in a list of slices: the constants, then the registers.
typedef struct {
    Node node;
    uint16_t result; // never one of its operands
    uint16_t room;   // where that register's vectors start
} Instruction;

// It never changes once made.
typedef struct {
    Instruction *instructions;
    int instruction_count, constant_count;
    int block_rows;         // the vectors in a register
    unsigned planes, ramps; // a bit for the detail of each OP_PLANE, and of each OP_RAMP
    bool reads_color;
    int results[PROGRAM_MAX_RESULTS];
    Slice *constants;
    float *entries;
    Source sources[GRAPH_MAX_SOURCES];
    int source_count;
} Program;

// False if the graph has outgrown its limit.
bool program_check_size(const Graph *graph, Error *error);
// The memory that a program of the graph needs for its arrays.
size_t program_size(const Graph *graph);

typedef struct {
    const int *results; // nodes
    int result_count;
    int most_rows; // of a block: a multiple of GROUP_SIZE, up to PROGRAM_MAX_ROWS
    void *memory;  // of program_size bytes, which last as long as the program
} ProgramPlan;

bool program_compile(Program *program, const Graph *graph, ProgramPlan plan, Error *error);

// For a program that outlives the graph's hold on its images.
void program_retain_images(const Program *program);
void program_release_images(const Program *program);
// As renderer_hold, for its images. It also makes the depths that it samples readable.
bool program_hold_images(const Program *program, Renderer *renderer);
bool program_samples(const Program *program, const Image *image);

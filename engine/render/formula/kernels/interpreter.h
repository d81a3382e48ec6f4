// Runs a program over a block, one vector wide and many rows tall, an operation at a time.
//
// An input that does not change down a block (depth on a wall), across it (depth on a floor) or at
// all (a face's normal) is held that much smaller, and so is all that follows from it. This hoists
// work out to the column, row or face, yet each lane gets the same arithmetic either way.
#pragma once

#include "base/simd.h"
#include "render/formula/program.h"

typedef struct Interpreter Interpreter;

// Gives an input over the block. It may write to `room`. What it points to elsewhere must be
// readable in whole groups.
typedef Slice LoadInput(const Interpreter *interpreter, Node input, vfloat *room);

// A user's own struct begins with one.
struct Interpreter {
    const Program *program;
    LoadInput *load_input;
    int rows;                          // of the block: 1 to the program's `block_rows`
    Slice slices[GRAPH_MAX_NODES + 1]; // the constants, then the registers
    vfloat room[PROGRAM_MAX_REGISTERS * GROUP_SIZE];
};

INLINE void interpreter_begin(Interpreter *interpreter, const Program *program,
                              LoadInput *load_input) {
    interpreter->program = program;
    interpreter->load_input = load_input;
    memcpy(interpreter->slices, program->constants, program->constant_count * sizeof(Slice));
}

void KERNEL(interpreter_run)(Interpreter *interpreter);

INLINE Slice interpreter_result(const Interpreter *interpreter, int number) {
    return interpreter->slices[interpreter->program->results[number]];
}

// One operation over a block.
typedef struct {
    const Program *program;
    int detail;
    Slice a, b, c;
    vfloat *result;
    Variation variation;
    ptrdiff_t count; // of vectors; cheap operations round it up to whole groups
} Job;

// How a loop reads a slice: the one vector, a float spread over the lanes, or the next vector.
// STRIDED does the first or the last, so that one loop serves for both.
typedef enum { SINGLE, SPREAD, SERIES, STRIDED } Form;

INLINE Form form_of(Variation variation, Variation result) {
    return !(variation & DOWN) ? SINGLE : variation == result ? SERIES : SPREAD;
}

INLINE int32_t first_bits(const float *values) {
    int32_t bits;
    memcpy(&bits, values, sizeof bits);
    return bits;
}

typedef struct {
    const float *values;
    vfloat first;
    Form form;
    ptrdiff_t stride;
} Reader;

INLINE Reader reader(Slice slice, Form form) {
    return (Reader){slice.values, load_float(slice.values), form, LANES};
}

INLINE vfloat fetch(Reader from, ptrdiff_t index) {
    if (from.form == SINGLE) return from.first;
    if (from.form == SPREAD) return (vfloat)splat_int(first_bits(from.values + index));
    return load_float(from.values + index * from.stride);
}

// A slice that varies only down is spread out in `room`.
INLINE Reader strided_reader(Slice slice, ptrdiff_t rows, vfloat *room) {
    Reader result = reader(slice, STRIDED);
    result.stride = slice.variation & DOWN ? LANES : 0;
    if (slice.variation != DOWN) return result;
    for (ptrdiff_t row = 0; row < rows; row++)
        room[row] = fetch(reader(slice, SPREAD), row);
    result.values = (float *)room;
    return result;
}

// Makes `name` a constant in `statement`.
#define WITH_FORM(name, form, statement)                                                           \
    if ((form) == SERIES) {                                                                        \
        const Form name = SERIES;                                                                  \
        statement;                                                                                 \
    } else if ((form) == SINGLE) {                                                                 \
        const Form name = SINGLE;                                                                  \
        statement;                                                                                 \
    } else {                                                                                       \
        const Form name = SPREAD;                                                                  \
        statement;                                                                                 \
    }

// Feeds a program vertices. A block's rows are vectors that follow each other in the arrays.
#include "render/formula/deform.h"

#include "render/formula/kernels/interpreter.h"

typedef struct {
    Interpreter interpreter;
    const float *const *inputs;
    size_t first;
} Vertices;

// Only a last block that ends within a group is copied.
static Slice load_vertices(const Interpreter *interpreter, Node input, vfloat *room) {
    const Vertices *vertices = (const Vertices *)interpreter;
    const float *values = vertices->inputs[input.detail] + vertices->first;
    if (interpreter->rows % GROUP_SIZE == 0) return (Slice){values, BOTH};
    memcpy(room, values, interpreter->rows * sizeof *room);
    return (Slice){(float *)room, BOTH};
}

void KERNEL(deform_run)(const Deform *deform, const float *const inputs[DEFORM_INPUT_COUNT],
                        float *const outputs[3], size_t count) {
    Vertices vertices;
    Interpreter *interpreter = &vertices.interpreter;
    interpreter_begin(interpreter, &deform->program, load_vertices);
    vertices.inputs = inputs;
    for (vertices.first = 0; vertices.first < count;) {
        const ptrdiff_t left = (ptrdiff_t)divide_up(count - vertices.first, LANES);
        const ptrdiff_t rows = MIN(left, deform->program.block_rows);
        interpreter->rows = (int)rows;
        KERNEL(interpreter_run)(interpreter);
        for (int axis = 0; axis < 3; axis++) {
            Slice result = interpreter_result(interpreter, axis);
            Reader from = reader(result, form_of(result.variation, BOTH));
            float *to = outputs[axis] + vertices.first;
            for (ptrdiff_t row = 0; row < rows; row++)
                store_float(to + row * LANES, fetch(from, row));
        }
        vertices.first += rows * LANES;
    }
}

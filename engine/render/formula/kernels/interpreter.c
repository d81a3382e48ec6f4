#include "render/formula/kernels/formula_operations.h"

float KERNEL(formula_noise)(float x, float y, float z) {
    return noise(splat_float(x), splat_float(y), splat_float(z))[0];
}

void KERNEL(interpreter_run)(Interpreter *interpreter) {
    const Program *program = interpreter->program;
    const Instruction *end = program->instructions + program->instruction_count;
    const ptrdiff_t counts[] = {1, 1, (interpreter->rows + LANES - 1) / LANES, interpreter->rows};
    Slice *slices = interpreter->slices;
    for (const Instruction *instruction = program->instructions; instruction < end; instruction++) {
        const Node *node = &instruction->node;
        vfloat *room = interpreter->room + instruction->room;
        if (node->operation <= OP_RAMP) {
            slices[instruction->result] = interpreter->load_input(interpreter, *node, room);
            continue;
        }
        Job job = {.program = program, .detail = (int)node->detail, .result = room};
        job.a = slices[node->operands[0]];
        job.b = slices[node->operands[1]];
        job.c = slices[node->operands[2]];
        job.variation = job.a.variation | job.b.variation | job.c.variation;
        job.count = counts[job.variation];
        slices[instruction->result] = (Slice){(float *)room, job.variation};
        run_job(&job, node->operation);
    }
}

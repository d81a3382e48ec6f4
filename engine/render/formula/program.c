// Compiles a graph: drops what the result does not need, fuses products into sums, and gives each
// value a register that is reused after its last reader, so that a block's values stay in cache.
#include "render/formula/program.h"

#include "render/core/target.h"

#include <string.h>

enum { VECTOR_BYTES = MAX_LANES * sizeof(float) };

typedef struct {
    Node nodes[GRAPH_MAX_NODES];
    int count;
    int16_t readers[GRAPH_MAX_NODES]; // that are still to come
    int16_t places[GRAPH_MAX_NODES];  // each node as an operand
    int16_t free_registers[GRAPH_MAX_NODES];
    int free_count, register_count;
} Compiler;

static void count_readers(Compiler *compiler, const int *results, int result_count) {
    memset(compiler->readers, 0, compiler->count * sizeof *compiler->readers);
    for (int i = 0; i < result_count; i++)
        compiler->readers[results[i]]++;
    for (int i = compiler->count - 1; i >= 0; i--) {
        const Node *node = &compiler->nodes[i];
        for (int j = 0; compiler->readers[i] && j < operand_count(node->operation); j++)
            compiler->readers[node->operands[j]]++;
    }
}

// Takes over an operand that is a product, if nothing else reads that.
static void fuse(Compiler *compiler, Node *node) {
    Operation operation = node->operation;
    if (operation != OP_ADD && operation != OP_SUBTRACT && operation != OP_FACTOR) return;
    Operation fused = operation == OP_ADD        ? OP_MULTIPLY_ADD
                      : operation == OP_SUBTRACT ? OP_MULTIPLY_SUBTRACT
                                                 : OP_FACTOR_OF_PRODUCT;
    for (int side = operand_count(operation) - 1; side >= (operation == OP_SUBTRACT); side--) {
        int number = node->operands[side];
        const Node *product = &compiler->nodes[number];
        if (product->operation != OP_MULTIPLY || compiler->readers[number] != 1) continue;
        compiler->readers[number] = 0;
        *node = (Node){
            .operation = fused,
            .operands = {product->operands[0], product->operands[1], node->operands[1 - side]},
        };
        return;
    }
}

static void emit(Compiler *compiler, Program *program, int number) {
    const Node *node = &compiler->nodes[number];
    Instruction *instruction = &program->instructions[program->instruction_count++];
    int result = compiler->free_count ? compiler->free_registers[--compiler->free_count]
                                      : program->constant_count + compiler->register_count++;
    *instruction =
        (Instruction){{.operation = node->operation, .detail = node->detail}, .result = result};
    compiler->places[number] = (int16_t)result;
    for (int i = 0; i < operand_count(node->operation); i++) {
        int16_t place = compiler->places[node->operands[i]];
        instruction->node.operands[i] = place;
        if (--compiler->readers[node->operands[i]] == 0 && place >= program->constant_count)
            compiler->free_registers[compiler->free_count++] = place;
    }
    if (node->operation == OP_PLANE) program->planes |= 1U << node->detail;
    program->reads_color |= node->operation == OP_COLOR;
    if (node->operation == OP_RAMP) program->ramps |= 1U << node->detail;
}

static size_t count_constants(const Graph *graph) {
    size_t count = 1; // the first stands in for operands that an operation does not take
    for (int i = 0; i < graph->count; i++)
        count += graph->nodes[i].operation == OP_CONSTANT;
    return count;
}

size_t program_size(const Graph *graph) {
    return VECTOR_BYTES + count_constants(graph) * (VECTOR_BYTES + sizeof(Slice)) +
           graph->count * sizeof(Instruction) + graph->entries.count * sizeof(float);
}

// Returns where the constants' vectors go.
static float *divide_memory(Program *program, const Graph *graph, char *memory) {
    size_t constants = count_constants(graph);
    float *values = (float *)(memory + -(uintptr_t)memory % VECTOR_BYTES);
    program->constants = (Slice *)(values + constants * MAX_LANES);
    program->instructions = (Instruction *)(program->constants + constants);
    program->entries = (float *)(program->instructions + graph->count);
    return values;
}

static void place_constant(Program *program, float *values, uint32_t bits) {
    values += program->constant_count * MAX_LANES;
    program->constants[program->constant_count++] = (Slice){.values = values};
    for (int lane = 0; lane < MAX_LANES; lane++)
        memcpy(values + lane, &bits, sizeof bits);
}

// A formula that holds many values at once gets shorter blocks.
static bool share_room(Program *program, int register_count, int most_rows, Error *error) {
    if (register_count > PROGRAM_MAX_REGISTERS)
        return fail(error, "the formula is too large: the limit is %d values held at once",
                    PROGRAM_MAX_REGISTERS);
    int groups = PROGRAM_MAX_REGISTERS / MAX(register_count, 1);
    program->block_rows = MIN(groups * GROUP_SIZE, most_rows);
    for (int i = 0; i < program->instruction_count; i++) {
        Instruction *instruction = &program->instructions[i];
        instruction->room = (instruction->result - program->constant_count) * program->block_rows;
    }
    return true;
}

bool program_check_size(const Graph *graph, Error *error) {
    return !graph->overflowed ||
           fail(error, "the formula is too large: the limit is %d terms", GRAPH_MAX_NODES);
}

bool program_compile(Program *program, const Graph *graph, ProgramPlan plan, Error *error) {
    if (!program_check_size(graph, error)) return false;
    Compiler compiler;
    compiler.count = graph->count;
    compiler.free_count = compiler.register_count = 0;
    memcpy(compiler.nodes, graph->nodes, compiler.count * sizeof(Node));
    count_readers(&compiler, plan.results, plan.result_count);
    for (int i = 0; i < compiler.count; i++)
        if (compiler.readers[i]) fuse(&compiler, &compiler.nodes[i]);

    *program = (Program){.source_count = graph->source_count};
    memcpy(program->sources, graph->sources, sizeof program->sources);
    float *values = divide_memory(program, graph, plan.memory);
    if (graph->entries.count)
        memcpy(program->entries, graph->entries.items, graph->entries.count * sizeof(float));
    place_constant(program, values, 0);
    for (int i = 0; i < compiler.count; i++) {
        if (!compiler.readers[i] || compiler.nodes[i].operation != OP_CONSTANT) continue;
        compiler.places[i] = (int16_t)program->constant_count;
        place_constant(program, values, compiler.nodes[i].detail);
    }
    for (int i = 0; i < compiler.count; i++)
        if (compiler.readers[i] && compiler.nodes[i].operation != OP_CONSTANT)
            emit(&compiler, program, i);
    for (int i = 0; i < plan.result_count; i++)
        program->results[i] = compiler.places[plan.results[i]];
    return share_room(program, compiler.register_count, plan.most_rows, error);
}

void program_retain_images(const Program *program) {
    for (int i = 0; i < program->source_count; i++)
        shared_retain(program->sources[i].image);
}

void program_release_images(const Program *program) {
    for (int i = 0; i < program->source_count; i++)
        shared_release(program->sources[i].image);
}

bool program_hold_images(const Program *program, Renderer *renderer) {
    for (int i = 0; i < program->source_count; i++) {
        Source source = program->sources[i];
        if (source.is_depth && !target_complete_depth(source.image)) return false;
        if (!renderer_hold(renderer, source.image)) return false;
    }
    return true;
}

bool program_samples(const Program *program, const Image *image) {
    for (int i = 0; i < program->source_count; i++)
        if (program->sources[i].image == image) return true;
    return false;
}

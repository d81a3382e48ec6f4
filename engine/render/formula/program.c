// Compiles a graph: drops what the result does not need, fuses products into sums, and gives each
// value a register that is reused after its last reader, so that a block's values stay in cache.
#include "render/formula/program.h"

#include <string.h>

// More rows would spread the cost of an instruction further, but cross more surfaces' edges.
enum { MOST_BLOCK_ROWS = 64 };

typedef struct {
    Node nodes[GRAPH_MAX_NODES];
    int count;
    int16_t readers[GRAPH_MAX_NODES]; // that are still to come
    int16_t places[GRAPH_MAX_NODES];  // each node as an operand
    int16_t free_registers[GRAPH_MAX_NODES];
    int free_count, register_count;
} Compiler;

// Sets the factors and addends that the finish takes, unless it is FINISH_PACK.
static Finish choose_finish(const Graph *graph, const Term color[3], Term factors[3],
                            Term addends[3]) {
    bool scales = true, shifts = true;
    for (int i = 0; i < 3 && scales; i++)
        scales = graph_split_color(graph, color[i], &factors[i]) == i;
    for (int i = 0; i < 3 && shifts && !scales; i++)
        shifts = graph_split_shifted_color(graph, color[i], &factors[i], &addends[i]) == i;
    return scales ? FINISH_SCALE : shifts ? FINISH_SHIFT : FINISH_PACK;
}

static bool is_light_level(const Graph *graph, Term term) {
    return !term_is_constant(term) && graph->nodes[term.node].operation == OP_PLANE &&
           graph->nodes[term.node].detail == PLANE_LIGHT;
}

static void count_readers(Compiler *compiler, const int results[MOST_RESULTS]) {
    memset(compiler->readers, 0, compiler->count * sizeof *compiler->readers);
    for (int i = 0; i < MOST_RESULTS; i++)
        compiler->readers[results[i]]++;
    for (int i = compiler->count - 1; i >= 0; i--) {
        const Node *node = &compiler->nodes[i];
        for (int j = 0; compiler->readers[i] && j < operand_count(node->operation); j++)
            compiler->readers[node->operands[j]]++;
    }
}

static void fuse(Compiler *compiler, Node *node) {
    bool adds = node->operation == OP_ADD;
    if (!adds && node->operation != OP_SUBTRACT) return;
    for (int side = 1; side >= (adds ? 0 : 1); side--) {
        int number = node->operands[side];
        const Node *product = &compiler->nodes[number];
        if (product->operation != OP_MULTIPLY || compiler->readers[number] != 1) continue;
        compiler->readers[number] = 0;
        *node = (Node){
            .operation = adds ? OP_MULTIPLY_ADD : OP_MULTIPLY_SUBTRACT,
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
    if (node->operation == OP_PLANE) program->base.planes |= 1U << node->detail;
}

static void destroy(void *object) {
    Program *program = object;
    for (int i = 0; i < program->image_count; i++)
        shared_release(program->images[i]);
    memory_free(program->instructions);
    memory_free(program->constants);
    memory_free(program->entries);
    memory_free(program);
}

// The slices and the vectors that they point to are one block.
static bool place_constants(Compiler *compiler, Program *program) {
    size_t count = 1; // the first stands in for operands that an operation does not take
    for (int i = 0; i < compiler->count; i++)
        count += compiler->readers[i] && compiler->nodes[i].operation == OP_CONSTANT;
    size_t header = divide_up(count * sizeof(Slice), MAX_LANES * sizeof(float));
    program->constants = memory_allocate_aligned(header + count, MAX_LANES * sizeof(float));
    if (!program->constants) return false;
    float *values = (float *)program->constants + header * MAX_LANES;
    program->constant_count = (int)count;
    program->constants[0] = (Slice){.values = values};
    for (int i = 0, placed = 1; i < compiler->count; i++) {
        if (!compiler->readers[i] || compiler->nodes[i].operation != OP_CONSTANT) continue;
        program->constants[placed] = (Slice){.values = values};
        compiler->places[i] = (int16_t)placed++;
        for (int lane = 0; lane < MAX_LANES; lane++)
            memcpy(values++, &compiler->nodes[i].detail, sizeof *values);
    }
    return true;
}

// A formula that holds many values at once gets shorter blocks.
static bool share_room(Program *program, int register_count, Error *error) {
    if (register_count > PROGRAM_MAX_REGISTERS)
        return fail(error, "the lighting formula is too large: the limit is %d values held at once",
                    PROGRAM_MAX_REGISTERS);
    int groups = PROGRAM_MAX_REGISTERS / MAX(register_count, 1);
    program->block_rows = MIN(groups * GROUP_SIZE, MOST_BLOCK_ROWS);
    for (int i = 0; i < program->instruction_count; i++) {
        Instruction *instruction = &program->instructions[i];
        instruction->room = (instruction->result - program->constant_count) * program->block_rows;
    }
    return true;
}

static bool assemble(const Graph *graph, const int results[MOST_RESULTS], Program *program,
                     Error *error) {
    Compiler compiler;
    compiler.count = graph->count;
    compiler.free_count = compiler.register_count = 0;
    memcpy(compiler.nodes, graph->nodes, compiler.count * sizeof(Node));
    count_readers(&compiler, results);
    for (int i = 0; i < compiler.count; i++)
        if (compiler.readers[i]) fuse(&compiler, &compiler.nodes[i]);

    program->instructions = memory_allocate(compiler.count, sizeof(Instruction));
    if (graph->entries.count) {
        program->entries =
            memory_duplicate(graph->entries.items, graph->entries.count, sizeof(float));
        if (!program->entries) return fail_memory(error);
    }
    if (!program->instructions || !place_constants(&compiler, program)) return fail_memory(error);
    for (int i = 0; i < compiler.count; i++)
        if (compiler.readers[i] && compiler.nodes[i].operation != OP_CONSTANT)
            emit(&compiler, program, i);
    for (int i = 0; i < graph->image_count; i++)
        program->images[program->image_count++] = shared_retain(graph->images[i]);
    for (int i = 0; i < MOST_RESULTS; i++)
        program->results[i] = compiler.places[results[i]];
    return share_room(program, compiler.register_count, error);
}

static bool is_gain(const Program *program) {
    for (int i = 0; i < program->instruction_count; i++) {
        Operation operation = program->instructions[i].node.operation;
        if (operation == OP_RAMP || operation == OP_COLOR) return false;
    }
    bool holds_a_stretch = program->block_rows * FEWEST_LANES >= TILE_MAX_HEIGHT;
    return program->finish == FINISH_SCALE && holds_a_stretch &&
           !(program->base.planes & (1U << PLANE_U | 1U << PLANE_V));
}

bool program_check_size(const Graph *graph, Error *error) {
    return !graph->overflowed ||
           fail(error, "the lighting formula is too large: the limit is %d terms for a pixel",
                GRAPH_MAX_NODES);
}

bool program_compile(Graph *graph, const Term color[3], Program **program, Error *error) {
    *program = NULL;
    Term factors[3], addends[3];
    Finish finish = choose_finish(graph, color, factors, addends);
    bool is_default = finish == FINISH_SCALE;
    for (int i = 0; i < 3 && is_default; i++)
        is_default = is_light_level(graph, factors[i]);
    if (is_default) return true;
    int results[MOST_RESULTS];
    for (int i = 0; i < 3; i++) {
        Term first = finish == FINISH_PACK ? color[i] : factors[i];
        if (finish == FINISH_SCALE) first = graph_node(graph, OP_FACTOR, 0, (Term[3]){first});
        Term second = finish == FINISH_SHIFT
                          ? GRAPH_APPLY(graph, OP_MULTIPLY, addends[i], term_constant(255))
                          : first;
        results[i] = graph_node_of(graph, first);
        results[3 + i] = graph_node_of(graph, second);
    }
    if (!program_check_size(graph, error)) return false;

    Program *made = memory_allocate_zeroed(1, sizeof *made);
    if (!made) return fail_memory(error);
    made->base = (Formula){.shared = SHARED(destroy), .run = KERNEL_FOR_CPU(program_run)};
    made->finish = finish;
    if (!assemble(graph, results, made, error)) {
        shared_release(made);
        return false;
    }
    if (is_gain(made)) made->base.gain = KERNEL_FOR_CPU(program_gain);
    *program = made;
    return true;
}

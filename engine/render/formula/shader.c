#include "render/formula/shader.h"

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

static bool is_gain(const Shader *shader) {
    const Program *program = &shader->program;
    for (int i = 0; i < program->instruction_count; i++) {
        Operation operation = program->instructions[i].node.operation;
        if (operation == OP_RAMP || operation == OP_COLOR) return false;
    }
    bool holds_a_stretch = program->block_rows * FEWEST_LANES >= TILE_MAX_HEIGHT;
    return shader->finish == FINISH_SCALE && holds_a_stretch &&
           !(program->planes & (1U << PLANE_U | 1U << PLANE_V));
}

static void destroy(void *object) {
    program_release_images(&((Shader *)object)->program);
    memory_free(object);
}

bool shader_compile(Graph *graph, const Term color[3], Shader **shader, Error *error) {
    *shader = NULL;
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

    Shader *made = memory_allocate(1, sizeof *made + program_size(graph));
    if (!made) return fail_memory(error);
    if (!program_compile(&made->program, graph, results, MOST_RESULTS, made + 1, error)) {
        memory_free(made);
        return false;
    }
    program_retain_images(&made->program);
    made->finish = finish;
    made->base = (Formula){.shared = SHARED(destroy),
                           .planes = made->program.planes,
                           .run = KERNEL_FOR_CPU(shader_run),
                           .gain = is_gain(made) ? KERNEL_FOR_CPU(shader_gain) : NULL};
    *shader = made;
    return true;
}

#include "render/formula/shader.h"

// More would spread the cost of an instruction further, but cross more surfaces' edges.
enum { BLOCK_ROWS = 64 };

static bool is_default_lighting(const Graph *graph, Finish finish, const int *results) {
    for (int i = 0; i < 3 && finish == FINISH_SCALE; i++) {
        Node factor = graph->nodes[graph->nodes[results[RESULT_CHANNELS + i]].operands[0]];
        if (factor.operation != OP_PLANE || factor.detail != PLANE_LIGHT) return false;
    }
    return finish == FINISH_SCALE;
}

static bool is_gain(const Shader *shader) {
    const Program *program = &shader->program;
    if (program->ramps || program->reads_color) return false;
    bool holds_a_stretch = program->block_rows * FEWEST_LANES >= TILE_MAX_HEIGHT;
    return shader->finish == FINISH_SCALE && holds_a_stretch &&
           !(program->planes & (1U << PLANE_U | 1U << PLANE_V));
}

static void destroy(void *object) {
    program_release_images(&((Shader *)object)->program);
    memory_free(object);
}

bool shader_compile(Graph *graph, const Term color[4], Shader **shader, Error *error) {
    *shader = NULL;
    int results[RESULT_COUNT];
    Finish finish = finish_choose(graph, color, false, results);
    bool gives_alpha = !term_is_constant(color[3]) || !(color[3].value >= 1);
    if (!gives_alpha && !graph->overflowed && is_default_lighting(graph, finish, results))
        return true;
    // The unlit colour is read from the tile, so it need not be a result.
    int result_count = gives_alpha ? RESULT_COLOR : RESULT_ALPHA;
    Shader *made = memory_allocate(1, sizeof *made + program_size(graph));
    if (!made) return fail_memory(error);
    ProgramPlan plan = {results, result_count, BLOCK_ROWS, made + 1};
    if (!program_compile(&made->program, graph, plan, error)) {
        memory_free(made);
        return false;
    }
    program_retain_images(&made->program);
    made->finish = finish;
    made->base =
        (Formula){.shared = SHARED(destroy),
                  .planes = made->program.planes,
                  .gives_alpha = gives_alpha,
                  .reads_anchor = made->program.ramps >> RAMP_BILLBOARD,
                  .run = KERNEL_FOR_CPU(shader_run),
                  .gain = !gives_alpha && is_gain(made) ? KERNEL_FOR_CPU(shader_gain) : NULL};
    *shader = made;
    return true;
}

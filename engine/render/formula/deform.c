#include "render/formula/deform.h"

enum { BLOCK_ROWS = 64 }; // so that the registers stay in the nearest cache

static void destroy(void *object) {
    program_release_images(&((Deform *)object)->program);
    memory_free(object);
}

Deform *deform_compile(Graph *graph, const Term position[3], Error *error) {
    int results[3];
    for (int axis = 0; axis < 3; axis++)
        results[axis] = graph_node_of(graph, position[axis]);
    Deform *deform = memory_allocate(1, sizeof *deform + program_size(graph));
    if (!deform) {
        error_set_out_of_memory(error);
        return NULL;
    }
    ProgramPlan plan = {results, 3, BLOCK_ROWS, deform + 1};
    if (!program_compile(&deform->program, graph, plan, error)) {
        memory_free(deform);
        return NULL;
    }
    program_retain_images(&deform->program);
    deform->shared = SHARED(destroy);
    deform->reads = deform->program.planes;
    return deform;
}

bool deform_hold(Renderer *renderer, Deform *deform) {
    return !deform ||
           (program_hold_images(&deform->program, renderer) && renderer_hold(renderer, deform));
}

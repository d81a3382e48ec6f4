#include "render/formula/effect.h"

#include "render/core/target.h"

Image *effect_take_picture(Renderer *renderer) {
    Image *target = renderer_target(renderer);
    Image *picture = renderer_flush(renderer) ? target_set_aside(target) : NULL;
    if (!picture || !renderer_hold(renderer, picture)) return NULL;
    picture->sampler =
        (Sampler){.filter = target->sampler.filter, .wrap = {WRAP_CLAMP, WRAP_CLAMP}};
    return picture;
}

bool effect_apply(Renderer *renderer, Graph *graph, const Term color[4], Error *error) {
    // While the target's depth is sampled, no other command may write it.
    bool runs_alone = false;
    for (int i = 0; i < graph->source_count; i++) {
        if (graph->sources[i].image != renderer_target(renderer)) continue;
        if (!graph->sources[i].is_depth)
            return fail(error, "the effect samples the canvas that is being drawn to: use p.image");
        runs_alone = true;
    }
    if (runs_alone && !renderer_is_idle(renderer) && !renderer_flush(renderer))
        return fail_memory(error);

    int results[RESULT_COUNT];
    Finish finish = finish_choose(graph, color, true, results);
    EffectCommand *effect = renderer_take(renderer, sizeof *effect + program_size(graph));
    if (!effect) return fail_memory(error);
    effect->base = (Command){KERNEL_FOR_CPU(effect_draw), COMMAND_EFFECT};
    effect->finish = finish;
    ProgramPlan plan = {results, RESULT_COUNT, PROGRAM_MAX_ROWS, effect + 1};
    if (!program_compile(&effect->program, graph, plan, error)) return false;
    return (program_hold_images(&effect->program, renderer) &&
            renderer_submit(renderer, &effect->base, renderer_clip(renderer)) &&
            (!runs_alone || renderer_flush(renderer))) ||
           fail_memory(error);
}

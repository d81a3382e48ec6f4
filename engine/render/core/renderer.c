#include "render/core/renderer.h"

#include "render/core/formula.h"
#include "render/core/mipmaps.h"
#include "render/core/queue.h"
#include "render/core/target.h"

#include <math.h>

// A queue this long is flushed, so that a script that draws without end uses bounded memory.
enum { LONGEST_QUEUE_BYTES = 64 << 20, MOST_COMMANDS = 1 << 20 };

typedef struct {
    Command base;
    bool depth_only;
    Pixel color;
} ClearCommand;

struct Renderer {
    Image *target;
    Rect scissor, clip;
    Camera camera;
    Blend blend;
    Formula *formula;

    Queue queue;
    Arena arena;
    ARRAY(Shared *) held;
    // The targets that have underlays. For their sake, what was flushed is still in the two above.
    ARRAY(Image *) unfinished;
    size_t flushed, flushed_bytes;
    View *view; // the camera's, in the arena; NULL until a command needs it
};

static const Rect EVERYWHERE = {0, 0, IMAGE_MAX_SIDE, IMAGE_MAX_SIDE};

Renderer *renderer_create(void) {
    Renderer *renderer = memory_allocate(1, sizeof *renderer);
    if (!renderer) return NULL;
    *renderer = (Renderer){.scissor = EVERYWHERE, .camera = {.fov = M_PI / 2}};
    camera_turn(&renderer->camera, 0, 0);
    return renderer;
}

static void unqueue_held(Renderer *renderer) {
    for (; renderer->flushed < renderer->held.count; renderer->flushed++) {
        renderer->held.items[renderer->flushed]->queued = false;
        renderer->held.items[renderer->flushed]->latest_command = NULL;
    }
}

// Lets go of all that commands and underlays need.
static void release_held(Renderer *renderer) {
    unqueue_held(renderer);
    for (size_t i = 0; i < renderer->unfinished.count; i++) {
        target_forget_underlays(renderer->unfinished.items[i]);
        shared_release(renderer->unfinished.items[i]);
    }
    for (size_t i = 0; i < renderer->held.count; i++)
        shared_release(renderer->held.items[i]);
    renderer->held.count = renderer->unfinished.count = renderer->flushed =
        renderer->flushed_bytes = 0;
    arena_reset(&renderer->arena);
    queue_reset_flush_memory(&renderer->queue);
}

// Notes whether the target has underlays. False when out of memory.
static bool note_unfinished(Renderer *renderer) {
    Image *target = renderer->target, **images = renderer->unfinished.items;
    size_t at = 0;
    while (at < renderer->unfinished.count && images[at] != target)
        at++;
    bool is_listed = at < renderer->unfinished.count;
    if (is_listed == target_has_underlays(target)) return true;
    if (!is_listed) {
        if (array_push(&renderer->unfinished, shared_retain(target))) return true;
        target_forget_underlays(target);
        return false;
    }
    images[at] = images[--renderer->unfinished.count];
    shared_release(target);
    return true;
}

static void free_working_memory(Renderer *renderer) {
    array_free(&renderer->held);
    array_free(&renderer->unfinished);
    queue_free(&renderer->queue);
    arena_free(&renderer->arena);
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    release_held(renderer);
    free_working_memory(renderer);
    shared_release(renderer->formula);
    shared_release(renderer->target);
    memory_free(renderer);
}

bool renderer_prepare(Renderer *renderer, SpatialCommand *command) {
    if (command->prepared) return true;
    return queue_prepare(&renderer->queue, renderer->target, command);
}

static bool run_queue(Renderer *renderer, bool keep_depth) {
    Image *target = renderer->target;
    if (!target) return true;
    bool has_work = renderer->queue.count > 0;
    bool succeeded = queue_run(&renderer->queue, target, keep_depth);
    succeeded &= !has_work || note_unfinished(renderer);
    unqueue_held(renderer);
    renderer->flushed_bytes = renderer->arena.used;
    if (!succeeded || !keep_depth || !renderer->unfinished.count ||
        renderer->arena.used + queue_flush_memory(&renderer->queue) > MOST_UNDERLAY_BYTES)
        release_held(renderer);
    renderer->view = NULL;
    return succeeded;
}

bool renderer_flush(Renderer *renderer) {
    return run_queue(renderer, true);
}

bool renderer_is_idle(const Renderer *renderer) {
    return !renderer->queue.count;
}

bool renderer_finish(Renderer *renderer) {
    return run_queue(renderer, false);
}

bool renderer_trim(Renderer *renderer) {
    bool succeeded = renderer_flush(renderer);
    release_held(renderer);
    free_working_memory(renderer);
    return succeeded;
}

bool renderer_settle(Renderer *renderer, const void *shared) {
    return (!((const Shared *)shared)->queued && shared != renderer->target) ||
           renderer_flush(renderer);
}

bool renderer_set_target(Renderer *renderer, Image *target) {
    if (target == renderer->target) return true;
    bool succeeded = renderer_flush(renderer);
    shared_release(renderer->target);
    renderer->target = shared_retain(target);
    renderer->clip = rect_intersect(renderer->scissor, image_rect(target));
    return succeeded;
}

Image *renderer_target(const Renderer *renderer) {
    return renderer->target;
}

void renderer_set_scissor(Renderer *renderer, const Rect *scissor) {
    renderer->scissor = scissor ? *scissor : EVERYWHERE;
    renderer->clip = rect_intersect(renderer->scissor, image_rect(renderer->target));
}

Rect renderer_clip(const Renderer *renderer) {
    return renderer->clip;
}

Rect renderer_spatial_clip(const Renderer *renderer) {
    const double *port = renderer->camera.viewport;
    if (port[2] <= 0) return renderer->clip;
    Rect viewport = {pixel_edge(port[0]), pixel_edge(port[1]), pixel_edge(port[0] + port[2]),
                     pixel_edge(port[1] + port[3])};
    return rect_intersect(renderer->clip, viewport);
}

void renderer_set_camera(Renderer *renderer, const Camera *camera) {
    renderer->camera = *camera;
    renderer->view = NULL;
}

const Camera *renderer_camera(const Renderer *renderer) {
    return &renderer->camera;
}

View renderer_view(const Renderer *renderer) {
    const Image *target = renderer->target;
    return camera_view(&renderer->camera, target->width, target->height);
}

void renderer_set_formula(Renderer *renderer, Formula *formula) {
    shared_retain(formula);
    shared_release(renderer->formula);
    renderer->formula = formula;
}

void renderer_set_blend(Renderer *renderer, Blend blend) {
    renderer->blend = blend;
}

bool renderer_blends(const Renderer *renderer) {
    return drawing_blends(renderer->blend, renderer->formula);
}

void *renderer_take(Renderer *renderer, size_t size) {
    return arena_take(&renderer->arena, size);
}

bool renderer_hold(Renderer *renderer, void *shared) {
    Shared *object = shared;
    if (!object || object->queued) return true;
    if (!array_push(&renderer->held, object)) return false;
    object->queued = true;
    shared_retain(object);
    return true;
}

bool renderer_hold_texture(Renderer *renderer, Image *image) {
    return !image || (image_mipmaps(image) && renderer_hold(renderer, image) &&
                      renderer_hold(renderer, image->mipmaps));
}

static inline bool flush_if_long(Renderer *renderer) {
    return (renderer->arena.used - renderer->flushed_bytes < LONGEST_QUEUE_BYTES &&
            renderer->queue.count < MOST_COMMANDS) ||
           renderer_flush(renderer);
}

bool renderer_submit(Renderer *renderer, Command *command, Rect bounds) {
    bounds = rect_intersect(bounds, renderer->clip);
    return (rect_is_empty(bounds) || queue_add(&renderer->queue, command, bounds)) &&
           flush_if_long(renderer);
}

bool renderer_submit_spatial(Renderer *renderer, SpatialCommand *command) {
    if (!renderer->view) {
        renderer->view = renderer_take(renderer, sizeof *renderer->view);
        if (!renderer->view) return false;
        *renderer->view = renderer_view(renderer);
    }
    command->base.kind = COMMAND_SPATIAL;
    command->prepared = false;
    command->view = renderer->view;
    command->blend = renderer->blend;
    command->anchor = NULL;
    // Where only depth is kept, a formula matters only if it makes surfaces translucent.
    command->formula =
        renderer->target->depth_only && !renderer_blends(renderer) ? NULL : renderer->formula;
    command->bounds = command->clip = renderer_spatial_clip(renderer);
    return renderer_hold(renderer, renderer->formula) &&
           (rect_is_empty(command->clip) || queue_add_spatial(&renderer->queue, command)) &&
           flush_if_long(renderer);
}

static void draw_clear(const Command *command, Tile *tile, Rect area) {
    const ClearCommand *clear = (const ClearCommand *)command;
    tile_clear(tile, area, clear->depth_only ? NULL : &clear->color);
}

static bool record_clear(Renderer *renderer, ClearCommand clear) {
    ClearCommand *command = renderer_take(renderer, sizeof *command);
    if (!command) return false;
    *command = clear;
    command->base = (Command){draw_clear, COMMAND_CLEAR};
    return renderer_submit(renderer, &command->base, EVERYWHERE);
}

bool renderer_clear(Renderer *renderer, Pixel color) {
    return record_clear(renderer, (ClearCommand){.color = color});
}

bool renderer_clear_depth(Renderer *renderer) {
    return record_clear(renderer, (ClearCommand){.depth_only = true});
}

RenderTimes renderer_take_times(Renderer *renderer) {
    RenderTimes times = renderer->queue.times;
    renderer->queue.times = (RenderTimes){0};
    return times;
}

#include "render/core/queue.h"

#include "base/clock.h"
#include "render/2d/sprite.h"
#include "render/core/target.h"

#include <stdatomic.h>
#include <string.h>

enum { COMMANDS_PER_JOB = 64, FIRST_CAPACITY = 16 * MAX_LANES };

typedef struct {
    Queue *queue;
    Target target;
    SpatialCommand *early; // for queue_prepare
    atomic_bool out_of_memory;
} Run;

bool queue_grow(Queue *queue) {
    size_t capacity = MAX(2 * queue->capacity, FIRST_CAPACITY);
    Boxes *bounds = memory_resize(queue->bounds, capacity / MAX_LANES, sizeof *bounds);
    if (!bounds) return false;
    queue->bounds = bounds;
    Command **commands = memory_resize(queue->commands, capacity, sizeof(Command *));
    if (!commands) return false;
    queue->commands = commands;
    queue->capacity = capacity;
    return true;
}

bool queue_add_spatial(Queue *queue, SpatialCommand *command) {
    size_t index = queue->count, parts = command->parts;
    if (!array_reserve(&queue->jobs, parts) || !queue_add(queue, &command->base, command->clip))
        return false;
    if (parts == 1 && !command->slow_to_prepare && queue->jobs.count) {
        PrepareJob *last = &queue->jobs.items[queue->jobs.count - 1];
        if (last->part == 0 && last->end == index && index - last->first < COMMANDS_PER_JOB) {
            last->end++;
            return true;
        }
    }
    for (size_t part = 0; part < parts; part++)
        queue->jobs.items[queue->jobs.count++] = (PrepareJob){index, index + 1, part};
    return true;
}

static Tile *worker_tile(Run *run, int worker) {
    Tile *tile = run->queue->tiles[worker];
    if (!tile) {
        tile = run->queue->tiles[worker] = memory_allocate_aligned(1, sizeof *tile);
        if (!tile) {
            run->out_of_memory = true;
            return NULL;
        }
        memset(tile, 0, sizeof *tile);
    }
    tile->target_width = run->target.image->width;
    tile->target_height = run->target.image->height;
    return tile;
}

static void prepare_commands(void *context, size_t index, int worker) {
    Run *run = context;
    Tile *scratch = worker_tile(run, worker);
    if (!scratch) return;
    PrepareJob job = run->queue->jobs.items[index];
    for (size_t i = job.first; i < job.end; i++) {
        SpatialCommand *command = (SpatialCommand *)run->queue->commands[i];
        if (command->prepared) continue;
        command->prepare(command, job.part, scratch);
        if (job.part > 0) continue;
        Rect bounds = rect_intersect(command->bounds, command->clip);
        boxes_set(run->queue->bounds, i, rect_is_empty(bounds) ? (Rect){0} : bounds);
    }
    arena_reset(&scratch->tile_memory);
}

static void draw_command(const Queue *queue, size_t index, Tile *tile) {
    const Command *command = queue->commands[index];
    tile->bounds = boxes_get(queue->bounds, index);
    command->draw(command, tile, rect_intersect(tile->bounds, tile->rect));
}

// Commands of one kind that follow each other are drawn together.
static void draw_commands(const Queue *queue, const uint32_t *found, size_t count, Tile *tile) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        CommandKind kind = queue->commands[found[first]]->kind;
        while (end < count && queue->commands[found[end]]->kind == kind)
            end++;
        if (tile->depth_only && kind != COMMAND_SPATIAL && kind != COMMAND_CLEAR) continue;
        if (kind != COMMAND_SPATIAL) tile_settle(tile);
        if (kind == COMMAND_2D || kind == COMMAND_KEYED_SPRITE) tile_fetch_color(tile);
        CommandRun run = {queue->commands, queue->bounds, found + first, end - first};
        if (kind == COMMAND_KEYED_SPRITE && KERNEL_FOR_CPU(keyed_sprites_draw)(&run, tile))
            continue;
        for (size_t i = first; i < end; i++)
            draw_command(queue, found[i], tile);
    }
}

static void draw_tile(void *context, size_t index, int worker) {
    enum { BATCH = 64 * MAX_LANES, MOST_FOUND = 4 * BATCH };
    Run *run = context;
    const Queue *queue = run->queue;
    Tile *tile = worker_tile(run, worker);
    if (!tile) return;
    target_open_tile(&run->target, index, tile);
    Underlay **underlay = target_underlay(&run->target, index);
    bool may_go_on =
        run->target.keep_depth && tile->flush_memory.used * pool_size() < MOST_UNDERLAY_BYTES;
    tile->deferred_memory = may_go_on ? &tile->flush_memory : &tile->tile_memory;
    bool touched = false;
    uint32_t found[MOST_FOUND + MAX_LANES];
    for (size_t first = 0; first < queue->count;) {
        size_t count = 0;
        for (; first < queue->count && count + BATCH <= MOST_FOUND; first += BATCH)
            count += KERNEL_FOR_CPU(boxes_find)(
                queue->bounds, first, MIN(first + BATCH, queue->count), tile->rect, found + count);
        bool is_end = count && first >= queue->count && !run->target.keep_depth;
        tile->last_command = is_end ? queue->commands[found[count - 1]] : NULL;
        if (count && !touched && *underlay && queue->commands[found[0]]->kind == COMMAND_SPATIAL)
            underlay_restore(tile, *underlay);
        touched |= count > 0;
        draw_commands(queue, found, count, tile);
    }
    if (touched) *underlay = underlay_keep(tile, *underlay);
    target_close_tile(&run->target, index, tile);
    arena_reset(&tile->tile_memory);
}

static bool workers_succeeded(Run *run) {
    for (int worker = 0; worker < pool_size(); worker++) {
        Tile *tile = run->queue->tiles[worker];
        if (!tile || !tile->out_of_memory) continue;
        run->out_of_memory = true;
        tile->out_of_memory = false;
    }
    return !run->out_of_memory;
}

static void prepare_early(void *context, size_t part, int worker) {
    Run *run = context;
    Tile *scratch = worker_tile(run, worker);
    if (scratch) run->early->prepare(run->early, part, scratch);
}

bool queue_prepare(Queue *queue, Image *image, SpatialCommand *command) {
    Run run = {.queue = queue, .target.image = image, .early = command};
    double start = clock_seconds();
    pool_run(command->parts, prepare_early, &run);
    queue->times.visibility += clock_seconds() - start;
    return command->prepared = workers_succeeded(&run);
}

static bool run_commands(Run *run) {
    Queue *queue = run->queue;
    if (!target_begin(&run->target, queue->jobs.count)) return false;
    for (size_t i = queue->count; i % MAX_LANES; i++)
        boxes_set(queue->bounds, i, (Rect){0});
    double start = clock_seconds();
    pool_run(queue->jobs.count, prepare_commands, run);
    if (!workers_succeeded(run)) return false;
    if (queue->jobs.count) {
        size_t last = queue->jobs.items[queue->jobs.count - 1].end - 1;
        const SpatialCommand *command = (const SpatialCommand *)queue->commands[last];
        run->target.image->depth_is_linear = command->view->orthographic;
    }
    double prepared = clock_seconds();
    pool_run(target_tile_count(&run->target), draw_tile, run);
    queue->times.visibility += prepared - start;
    queue->times.shading += clock_seconds() - prepared;
    target_end(&run->target);
    return workers_succeeded(run);
}

bool queue_run(Queue *queue, Image *image, bool keep_depth) {
    Run run = {.queue = queue, .target = target_lay_out(image, keep_depth)};
    bool succeeded = (!queue->count && !image->is_set_aside) || run_commands(&run);
    if (!keep_depth) target_forget_depth(&run.target);
    queue->count = queue->jobs.count = 0;
    return succeeded;
}

size_t queue_flush_memory(const Queue *queue) {
    size_t bytes = 0;
    for (int worker = 0; worker < pool_size(); worker++)
        if (queue->tiles[worker]) bytes += queue->tiles[worker]->flush_memory.used;
    return bytes;
}

void queue_reset_flush_memory(Queue *queue) {
    for (int worker = 0; worker < pool_size(); worker++)
        if (queue->tiles[worker]) arena_reset(&queue->tiles[worker]->flush_memory);
}

void queue_free(Queue *queue) {
    for (int worker = 0; worker < POOL_MAX_WORKERS; worker++) {
        Tile *tile = queue->tiles[worker];
        if (!tile) continue;
        array_free(&tile->translucent);
        array_free(&tile->indices);
        array_free(&tile->spans);
        arena_free(&tile->tile_memory);
        arena_free(&tile->flush_memory);
        memory_free(tile);
    }
    array_free(&queue->jobs);
    memory_free(queue->commands);
    memory_free(queue->bounds);
    *queue = (Queue){.times = queue->times};
}

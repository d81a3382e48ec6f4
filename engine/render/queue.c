#include "render/queue.h"

#include "base/clock.h"
#include "render/planes.h"

#include <stdatomic.h>
#include <string.h>

enum { COMMANDS_PER_JOB = 64, FEWEST_TILES = 12, MOST_CACHED_PIXELS = 1 << 20 };

static const uint32_t EMPTY_DEPTH = 0xFF800000; // minus infinity

// A target's depth buffer between flushes, tile by tile.
typedef struct DepthStore {
    bool *filled; // for each tile; one that is not is empty
    float depths[];
} DepthStore;

typedef struct {
    Queue *queue;
    Image *target;
    bool keep_depth;
    int tile_width, tile_height, columns, rows;
    atomic_bool out_of_memory;
} Run;

// Where a tile's colour or depth is while it is drawn.
typedef enum { IN_TARGET, ALL_ONE_VALUE, IN_TILE } Whereabouts;

typedef struct {
    Tile *tile;
    int width, height;
    Pixel *target_pixels;
    float *stored_depth;
    Whereabouts color, depth;
    Pixel clear_color;
} Visit;

static bool add_prepare_jobs(Queue *queue, size_t parts) {
    size_t index = queue->commands.count;
    if (parts == 1 && queue->jobs.count) {
        PrepareJob *last = &queue->jobs.items[queue->jobs.count - 1];
        if (last->part == 0 && last->end == index && index - last->first < COMMANDS_PER_JOB) {
            last->end++;
            return true;
        }
    }
    if (!array_reserve(&queue->jobs, parts)) return false;
    for (size_t part = 0; part < parts; part++)
        queue->jobs.items[queue->jobs.count++] = (PrepareJob){index, index + 1, part};
    return true;
}

bool queue_add(Queue *queue, Command *command, Rect bounds) {
    size_t index = queue->commands.count;
    if (!array_reserve(&queue->commands, 1)) return false;
    if (index == queue->bounds.count * MAX_LANES && !array_push(&queue->bounds, (Boxes){0}))
        return false;
    if (command->spatial && !add_prepare_jobs(queue, ((SpatialCommand *)command)->parts))
        return false;
    boxes_set(queue->bounds.items, index, bounds);
    queue->commands.items[queue->commands.count++] = command;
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
    tile->target_width = run->target->width;
    tile->target_height = run->target->height;
    return tile;
}

static void prepare_commands(void *context, size_t index, int worker) {
    Run *run = context;
    Tile *scratch = worker_tile(run, worker);
    if (!scratch) return;
    PrepareJob job = run->queue->jobs.items[index];
    for (size_t i = job.first; i < job.end; i++) {
        SpatialCommand *command = (SpatialCommand *)run->queue->commands.items[i];
        command->prepare(command, job.part, scratch);
        if (job.part == 0)
            boxes_set(run->queue->bounds.items, i, rect_intersect(command->bounds, command->clip));
    }
    arena_reset(&scratch->tile_memory);
}

void clear_command_draw(const Command *command, Tile *tile, Rect area) {
    const ClearCommand *clear = (const ClearCommand *)command;
    int at = tile_offset(tile, area.left, area.top);
    int width = area.right - area.left, height = area.bottom - area.top;
    if (!clear->depth_only)
        KERNEL_FOR_CPU(plane_fill)(tile->color + at, TILE_PITCH, width, height, clear->color);
    KERNEL_FOR_CPU(plane_fill)(tile->depth + at, TILE_PITCH, width, height, EMPTY_DEPTH);
}

static void fetch_color(Visit *visit, size_t target_pitch) {
    Pixel *color = visit->tile->color;
    if (visit->color == ALL_ONE_VALUE) KERNEL_FOR_CPU(plane_fill)
    (color, TILE_PITCH, visit->width, visit->height, visit->clear_color);
    if (visit->color == IN_TARGET) KERNEL_FOR_CPU(plane_copy)
    (color, TILE_PITCH, visit->target_pixels, target_pitch, visit->width, visit->height);
    visit->color = IN_TILE;
}

static void fetch_depth(Visit *visit) {
    float *depth = visit->tile->depth;
    if (visit->depth == ALL_ONE_VALUE)
        KERNEL_FOR_CPU(plane_fill)(depth, TILE_PITCH, visit->width, visit->height, EMPTY_DEPTH);
    if (visit->depth == IN_TARGET) KERNEL_FOR_CPU(plane_copy)
    (depth, TILE_PITCH, visit->stored_depth, visit->width, visit->width, visit->height);
    visit->depth = IN_TILE;
}

static void draw_command(const Run *run, Visit *visit, size_t index) {
    Tile *tile = visit->tile;
    const Command *command = run->queue->commands.items[index];
    Rect area = rect_intersect(boxes_get(run->queue->bounds.items, index), tile->rect);
    bool clears = command->draw == clear_command_draw;
    if (!command->spatial && (tile->waiting || tile->translucent.count)) tile_settle(tile);
    if (clears && rect_equals(area, tile->rect)) {
        const ClearCommand *clear = (const ClearCommand *)command;
        visit->depth = ALL_ONE_VALUE;
        if (clear->depth_only) return;
        visit->color = ALL_ONE_VALUE;
        visit->clear_color = clear->color;
        return;
    }
    if (visit->color != IN_TILE) fetch_color(visit, run->target->width);
    if (command->spatial || clears) fetch_depth(visit);
    command->draw(command, tile, area);
}

static void put_color(const Run *run, const Visit *visit) {
    Pixel *color = visit->tile->color;
    bool plain = visit->color == ALL_ONE_VALUE; // then one row serves for all
    if (plain) KERNEL_FOR_CPU(plane_fill)(color, 0, visit->width, 1, visit->clear_color);
    bool large = run->target->width * run->target->height > MOST_CACHED_PIXELS;
    (large ? KERNEL_FOR_CPU(plane_stream)
           : KERNEL_FOR_CPU(plane_copy))(visit->target_pixels, run->target->width, color,
                                         plain ? 0 : TILE_PITCH, visit->width, visit->height);
}

static void put_back(const Run *run, const Visit *visit, size_t index) {
    const Tile *tile = visit->tile;
    if (visit->color != IN_TARGET) put_color(run, visit);
    if (!run->target->depth) return;
    run->target->depth->filled[index] = run->keep_depth && visit->depth != ALL_ONE_VALUE;
    if (run->keep_depth && visit->depth == IN_TILE) KERNEL_FOR_CPU(plane_copy)
    (visit->stored_depth, visit->width, tile->depth, TILE_PITCH, visit->width, visit->height);
}

static void draw_tile(void *context, size_t index, int worker) {
    Run *run = context;
    Tile *tile = worker_tile(run, worker);
    if (!tile) return;
    int left = (int)index % run->columns * run->tile_width,
        top = (int)index / run->columns * run->tile_height;
    tile->rect = rect_intersect((Rect){left, top, left + run->tile_width, top + run->tile_height},
                                image_rect(run->target));
    DepthStore *store = run->target->depth;
    Visit visit = {
        .tile = tile,
        .width = tile->rect.right - left,
        .height = tile->rect.bottom - top,
        .target_pixels = image_row(run->target, top) + left,
        .stored_depth = store ? store->depths + index * run->tile_width * run->tile_height : NULL,
        .color = IN_TARGET,
        .depth = store && store->filled[index] ? IN_TARGET : ALL_ONE_VALUE,
    };
    enum { BATCH = 64 * MAX_LANES };
    uint32_t found[BATCH + MAX_LANES];
    const Queue *queue = run->queue;
    for (size_t first = 0; first < queue->commands.count; first += BATCH) {
        size_t count = KERNEL_FOR_CPU(boxes_find)(queue->bounds.items + first / MAX_LANES,
                                                  MIN(BATCH, queue->commands.count - first),
                                                  tile->rect, found);
        for (size_t i = 0; i < count; i++) // another core wrote them
            __builtin_prefetch(queue->commands.items[first + found[i]]);
        for (size_t i = 0; i < count; i++)
            draw_command(run, &visit, first + found[i]);
    }
    tile_settle(tile);
    put_back(run, &visit, index);
    arena_reset(&tile->tile_memory);
}

// The layout depends on the target's size alone, so it is the same from flush to flush.
static void lay_out_tiles(Run *run) {
    run->tile_width = TILE_MAX_WIDTH;
    run->tile_height = TILE_MAX_HEIGHT;
    for (;;) {
        run->columns = (int)divide_up(run->target->width, run->tile_width);
        run->rows = (int)divide_up(run->target->height, run->tile_height);
        if (run->columns * run->rows >= FEWEST_TILES || run->tile_height <= 32) return;
        run->tile_height /= 2;
    }
}

static bool make_depth_store(const Run *run) {
    size_t tiles = (size_t)run->columns * run->rows,
           values = tiles * run->tile_width * run->tile_height;
    DepthStore *store = memory_allocate(1, sizeof *store + values * sizeof(float) + tiles);
    if (!store) return false;
    store->filled = memset(store->depths + values, 0, tiles);
    run->target->depth = store;
    return true;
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

static bool run_commands(Run *run) {
    Queue *queue = run->queue;
    if (run->keep_depth && queue->jobs.count && !run->target->depth && !make_depth_store(run))
        return false;
    double start = clock_seconds();
    pool_run(queue->jobs.count, prepare_commands, run);
    if (!workers_succeeded(run)) return false;
    double prepared = clock_seconds();
    pool_run((size_t)run->columns * run->rows, draw_tile, run);
    queue->times.visibility += prepared - start;
    queue->times.shading += clock_seconds() - prepared;
    image_changed(run->target);
    return workers_succeeded(run);
}

bool queue_run(Queue *queue, Image *target, bool keep_depth) {
    Run run = {.queue = queue, .target = target, .keep_depth = keep_depth};
    lay_out_tiles(&run);
    bool succeeded = !queue->commands.count || run_commands(&run);
    if (!keep_depth && target->depth)
        memset(target->depth->filled, 0, (size_t)run.columns * run.rows);
    queue->commands.count = queue->bounds.count = queue->jobs.count = 0;
    for (int worker = 0; worker < pool_size(); worker++)
        if (queue->tiles[worker]) arena_reset(&queue->tiles[worker]->flush_memory);
    return succeeded;
}

void queue_free(Queue *queue) {
    for (int worker = 0; worker < POOL_MAX_WORKERS; worker++) {
        Tile *tile = queue->tiles[worker];
        if (!tile) continue;
        array_free(&tile->translucent);
        array_free(&tile->indices);
        arena_free(&tile->tile_memory);
        arena_free(&tile->flush_memory);
        memory_free(tile);
        queue->tiles[worker] = NULL;
    }
    array_free(&queue->commands);
    array_free(&queue->bounds);
    array_free(&queue->jobs);
}

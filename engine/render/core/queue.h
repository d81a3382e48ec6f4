// The commands recorded for one target, and running them: first every 3D command is prepared,
// then every tile is drawn, both on all workers.
#pragma once

#include "base/pool.h"
#include "render/core/boxes.h"
#include "render/core/image.h"
#include "render/core/renderer.h"

// Past this, translucent things that a flush has drawn stay as they are.
enum { MOST_UNDERLAY_BYTES = 256 << 20 };

// One part of each of the commands from `first` up to `end`.
typedef struct {
    size_t first, end, part;
} PrepareJob;

typedef struct {
    Command **commands; // a 2D one may stand in it many times, with different bounds
    Boxes *bounds;
    size_t count, capacity; // of both
    ARRAY(PrepareJob) jobs;
    Tile *tiles[POOL_MAX_WORKERS]; // one for each worker, made when it first needs one
    RenderTimes times;
} Queue;

// Functions that return bool are false when out of memory.
bool queue_grow(Queue *queue);

// `bounds` is within the target, and not empty.
static inline bool queue_add(Queue *queue, Command *command, Rect bounds) {
    size_t index = queue->count;
    if (index == queue->capacity && !queue_grow(queue)) return false;
    queue->count = index + 1;
    queue->commands[index] = command;
    boxes_set(queue->bounds, index, bounds);
    return true;
}

bool queue_add_spatial(Queue *queue, SpatialCommand *command);
// For one that is in the queue, and keeps its bounds.
bool queue_prepare(Queue *queue, Image *image, SpatialCommand *command);
// It empties the queue, even if it fails.
bool queue_run(Queue *queue, Image *image, bool keep_depth);
// What preparing commands and keeping underlays took, which outlasts a run.
size_t queue_flush_memory(const Queue *queue);
void queue_reset_flush_memory(Queue *queue);
void queue_free(Queue *queue);

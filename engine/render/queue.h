// The commands recorded for one target, and running them: first every 3D command is prepared,
// then every tile is drawn, both on all workers.
#pragma once

#include "base/pool.h"
#include "render/boxes.h"
#include "render/image.h"
#include "render/renderer.h"

typedef struct {
    Command base;
    bool depth_only;
    Pixel color;
} ClearCommand;

// One part of each of the commands from `first` up to `end`.
typedef struct {
    size_t first, end, part;
} PrepareJob;

typedef struct {
    ARRAY(Command *) commands;
    ARRAY(Boxes) bounds;
    ARRAY(PrepareJob) jobs;
    Tile *tiles[POOL_MAX_WORKERS]; // one for each worker, made when it first needs one
    RenderTimes times;
} Queue;

CommandDraw clear_command_draw;

// Both are false when out of memory. Running empties the queue either way.
bool queue_add(Queue *queue, Command *command, Rect bounds);
bool queue_run(Queue *queue, Image *target, bool keep_depth);
void queue_free(Queue *queue);

// What a kind of drawing implements. A command is a struct that begins with a Command, lives in
// the renderer's arena, and is drawn into each tile that its bounds touch, in recorded order.
#pragma once

#include "render/core/camera.h"
#include "render/core/color.h"
#include "render/core/rect.h"

typedef struct Command Command;
typedef struct Tile Tile;
typedef struct Formula Formula;

// Runs on a worker. `area` is the command's bounds cut to the tile, in the target's pixels, and is
// never empty.
typedef void CommandDraw(const Command *command, Tile *tile, Rect area);

typedef enum {
    COMMAND_2D,           // it finds the tile's colour fetched
    COMMAND_KEYED_SPRITE, // a 2D one, that keyed_sprites_draw can draw with its neighbours
    COMMAND_CLEAR,
    COMMAND_EFFECT, // it fetches what it needs
    COMMAND_SPATIAL // it is a SpatialCommand
} CommandKind;

struct Command {
    CommandDraw *draw;
    CommandKind kind;
};

typedef struct SpatialCommand SpatialCommand;

// Runs on a worker before any tile is drawn, once for each part. `scratch` lends its arena.
typedef void CommandPrepare(SpatialCommand *command, size_t part, Tile *scratch);

// A 3D command: it is depth-tested and lit.
struct SpatialCommand {
    Command base;
    CommandPrepare *prepare;
    size_t parts;
    bool slow_to_prepare; // so it is not batched with the commands before it
    bool prepared;        // ahead of the flush
    const View *view; // shared by the commands that were recorded under one setting of the camera
    Blend blend;
    const Formula *formula; // NULL for the default lighting
    const double *anchor;   // where a billboard stands, once it is prepared; otherwise NULL
    Rect clip;              // the scissor and the viewport
    Rect bounds;            // starts as `clip`; part 0 may shrink it
};

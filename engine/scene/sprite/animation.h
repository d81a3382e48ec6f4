// A list of tiles that are shown in turn. It has no state, so any number of objects share one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PLAY_LOOP, PLAY_ONCE, PLAY_BOUNCE } PlayMode;

typedef struct {
    double fps;
    PlayMode mode;
    size_t count;
    uint32_t tiles[];
} TileAnimation;

// Moves the tiles from `from` on, so that the first of them is `to`.
void animation_shift(TileAnimation *animation, size_t from, size_t to);
// The tile at a time, and whether the animation has played through by then.
uint32_t animation_tile(const TileAnimation *animation, double seconds, bool *finished);

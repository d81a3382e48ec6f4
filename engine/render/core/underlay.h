// Translucent things are drawn last, so a flush in the middle of a scene draws them too early. A
// tile therefore keeps its underlay: its colour before them, and the list of them. If more 3D
// follows, it goes on from there, and the frame is the same as without the flush.
#pragma once

#include "render/core/tile.h"

typedef struct Underlay Underlay;

// Call in place of the tile's last tile_settle. `old` is the tile's earlier one, whose memory may
// be used again, or NULL. Gives NULL if nothing was translucent. It lies in the flush memory.
Underlay *underlay_keep(Tile *tile, Underlay *old);
// Call before the first command, on a tile that has just been opened.
void underlay_restore(Tile *tile, const Underlay *underlay);

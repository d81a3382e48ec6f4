// Turns a world into a draw command.
#pragma once

#include "render/core/renderer.h"
#include "scene/world/world.h"

typedef struct {
    BspOrder order;           // back to front paints whole walls over each other, unclipped
    bool overdraw;            // in place of the picture, show how often each pixel is drawn
    const Color *wall_colors; // one for each wall, replacing its own, or NULL; it is copied
} WorldStyle;

// Does now the work that a first draw would. What there is no memory for is left to that draw.
void world_prepare(Renderer *renderer, World *world);
// False when out of memory.
bool world_draw(Renderer *renderer, World *world, const WorldStyle *style);

// Whether anything in a circle (x, y, radius) may be seen in the world's last drawing, counting a
// billboard of this height, which leans with the view. Once that has been flushed, everything may.
// False when out of memory.
bool world_may_show(Renderer *renderer, const World *world, const double circle[3], double height,
                    bool *shows);

// Sets to true the entries of `seen`, one for each wall, of the walls that the camera sees now.
// Not for grids. False when out of memory.
bool world_find_visible_walls(Renderer *renderer, World *world, bool *seen);

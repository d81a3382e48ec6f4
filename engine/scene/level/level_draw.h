// Draws a level. Each region of the screen goes through the world's tree from front to back until
// it has no pixel open. The parts that can move follow, depth-tested, where the world lets them
// show.
#pragma once

#include "scene/level/level.h"
#include "scene/world/world_command.h"

// Its part of world_prepare.
bool level_prepare(Renderer *renderer, Level *level);
// Fills in its part of a command. False when out of memory.
bool level_begin(Renderer *renderer, WorldCommand *command);
// Draws what the parts have that is no brush. False when out of memory.
bool level_draw_meshes(Renderer *renderer, const Level *level);

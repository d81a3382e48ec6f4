// A level's faces as the polygons of a region.
#pragma once

#include "scene/level/level_tree.h"
#include "scene/world/world.h"

// What a drawing of a level keeps of the moment at which it was asked for.
typedef struct {
    const World *world;
    const LevelTree *tree;
    double time;
    uint16_t style_weights[NO_STYLE];
    bool for_shadows; // both sides of a face hide what is behind; skies and liquids do not
    bool blends;      // everything is translucent
} LevelMoment;

typedef struct {
    Region region; // its view is in the part's own coordinates
    const LevelMoment *moment;
    const double (*turn)[4]; // the part's transform, or NULL for the world itself
} LevelRegion;

// A piece that is not `sorted` hides nothing, and is depth-tested.
void add_level_piece(LevelRegion *to, const LevelPiece *piece, bool sorted);

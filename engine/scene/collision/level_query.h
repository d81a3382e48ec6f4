// What world_query.h and world_move.h do in a level. A body is a box there, as Quake's maps expect.
#pragma once

#include "scene/collision/world_move.h"
#include "scene/collision/world_query.h"
#include "scene/level/level.h"

// How far off a point of the level can be, as its corners are floats.
double level_rounding(const Level *level);
// A body passes what stands out no more than this into its way.
double level_tolerance(const Level *level, double radius);

bool level_cast(const Level *level, const double origin[3], const double direction[3], double reach,
                WorldHit *hit);
// The distance is that of the contact itself.
bool level_sweep(const Level *level, const BodyShape *body, const double direction[3], double reach,
                 WorldHit *hit);
bool level_find_floor(const Level *level, const double feet[3], double radius, double reach,
                      Ground *ground);
bool level_find_ground(const Level *level, const double feet[3], double radius, Ground *ground);
// The shortest way sideways out of a moving part that has come into the body and is too high to
// step onto. False if there is none.
bool level_find_push(const Level *level, const BodyShape *body, double step, WorldHit *push);

// `wish` has length 1, unless `length` is 0.
void level_move(const Level *level, Mover *body, const double wish[2], double length);

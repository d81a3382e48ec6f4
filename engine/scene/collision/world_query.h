// Questions about any kind of world. The tree must be up to date. A wall is named by its index, or
// in a grid by its face. In a level, a part stands for both a wall and a sector. Nothing here
// allocates or changes the world.
#pragma once

#include "scene/world/world.h"

// Calls `visit` at least once for each wall that touches the box (min x, min y, max x, max y), and
// for some that do not. `wall` is NULL in a grid, where all are solid.
typedef void WallVisit(void *context, int64_t index, const Segment *segment, const Wall *wall);
void world_visit_walls(const World *world, const double box[4], WallVisit *visit, void *context);

void world_find_bounds(const World *world, double box[4]);
// The map's own start, or else an open place in front of its first wall.
void world_find_start(const World *world, double *x, double *y, double *yaw);
// NO_SECTOR outside them all.
int32_t world_sector_at(const World *world, double x, double y);

typedef struct {
    double floor, ceiling;
} Heights;

// What both sides of a two-sided wall leave open.
Heights world_opening(const World *world, const Wall *wall);
// What a circle has room in. Returns the sector at its centre; with NO_SECTOR there is no result.
int32_t world_heights_at(const World *world, double x, double y, double radius, Heights *heights);

typedef struct {
    Heights heights;
    double normal[3]; // of the floor
    int32_t sector;
} Ground;

// The same in any world. In a level, they are the nearest below and above `feet`; with a z of
// -infinity, the lowest floor and its ceiling. False where there is no floor.
bool world_find_ground(const World *world, const double feet[3], double radius, Ground *ground);
// The floor alone, which is quicker. False too if it is more than `reach` below the feet.
bool world_find_floor(const World *world, const double feet[3], double radius, double reach,
                      Ground *ground);

#define WALKABLE 0.7 // a floor's normal has at least this z: a little over 45 degrees

typedef enum { HIT_WALL, HIT_FLOOR, HIT_CEILING, HIT_SKY } HitKind;

typedef struct {
    double distance, normal[3];
    HitKind kind;
    int64_t index; // a wall for HIT_WALL, or else a sector
    double bottom; // of the triangle that level_sweep met
} WorldHit;

// `direction` has length 1.
bool world_hitscan(const World *world, const double origin[3], const double direction[3],
                   double reach, WorldHit *hit);
// An upright body: a cylinder, or in a level a box.
typedef struct {
    double feet[3], radius, height;
} BodyShape;

// What first stops the body, as world_move is stopped, or a ray if it has no size. The distance
// falls short of the contact by more than rounding, so the body can go on from there.
bool world_trace(const World *world, const BodyShape *body, const double direction[3], double reach,
                 WorldHit *hit);
// A point on a floor or a wall can be seen.
bool world_can_see(const World *world, const double from[3], const double to[3]);

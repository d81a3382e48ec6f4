// Where a body of one size can walk: places on a square lattice, as many above each other as there
// are floors. A link is found by moving the body there, when a search first needs it, and is kept
// until that part of the world changes. So it serves any kind of world, and agrees with world_move.
#pragma once

#include "scene/world/world.h"

enum { NO_PLACE = -1, PLACE_LINKS = 8, LATTICE_MAX_PLACES = 1 << 20 };
// A place may stand off the lattice by whole notches, to be in line with a narrow gap.
enum { NOTCHES = 4 };

typedef struct {
    double radius, height, step;
    double drop; // the farthest that it will fall
} Walker;

typedef struct {
    int32_t at[2]; // in notches
    double z;
    int32_t links[PLACE_LINKS]; // along the axes first. One that is not `tried` is only a guess
    int16_t lanes[4]; // of those links: how many notches aside the body goes before it goes on
    uint8_t tried;    // a bit for each link
    int32_t next_in_bucket;

    // For the search with this number.
    uint32_t search;
    float cost;
    int32_t previous;
    bool closed;
} Place;

typedef struct {
    float estimate;
    int32_t place;
} OpenPlace;

typedef struct {
    double at[3];
} PathPoint;

typedef struct {
    Walker walker;
    double origin[2], notch;
    double stride; // the longest move that misses no change in the floor
    ARRAY(Place) places;
    ARRAY(int32_t) buckets; // by a hash of the nearest lattice point

    // Room for searches, so that a steady game allocates nothing.
    uint32_t search;
    ARRAY(OpenPlace) open;
    ARRAY(PathPoint) path;
} Lattice;

// The world keeps one for each of the last few sizes. NULL when out of memory.
Lattice *lattice_for(World *world, const Walker *walker);
// Call it when what stops a body changes within a box (min x, min y, max x, max y), or with NULL,
// anywhere. A level's parts are followed without it.
void lattices_forget(World *world, const double box[4]);
void lattices_forget_sector(World *world, int32_t sector);

// Lowers a body, or lifts it by up to half its height, to its floor. False if it cannot stand
// there.
bool lattice_settle(const World *world, const Lattice *lattice, double feet[3]);
// Takes `feet` in a straight line to a point, and down by no more than `drop` at once. False, with
// `feet` somewhere on the way, if the body does not get there.
bool lattice_walk(const World *world, const Lattice *lattice, double feet[3], const double to[2],
                  double drop);

// Finds the place, or adds it, which may move the others in memory. NO_PLACE with an error.
int32_t lattice_place(Lattice *lattice, const int32_t at[2], double z, Error *error);
// The known place that a link leads to unless something is in the way, or NO_PLACE.
int32_t lattice_guess_link(const Lattice *lattice, const Place *from, int link);
// Moves the body along a link, to set it. That may add a place too.
bool lattice_try_link(const World *world, Lattice *lattice, int32_t place, int link, Error *error);

static inline void lattice_point(const Lattice *lattice, const int32_t at[2], double point[2]) {
    for (int axis = 0; axis < 2; axis++)
        point[axis] = lattice->origin[axis] + at[axis] * lattice->notch;
}

// The two corners of a link along an axis: where the body is in its lane, and where it leaves it.
void lattice_lane_ends(const Place *from, int link, int lane, int32_t ends[2][2]);

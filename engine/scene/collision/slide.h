// Movement in the plane: how far a circle gets towards a wall, and which way a body slides.
#pragma once

#include "scene/bsp/segment.h"

enum { MOST_LEGS = 1024, MOST_CONTACTS = 8 }; // of one move, and of one place

#define GRAZING 1e-7 // of the radius: passing a corner this deep is no contact

typedef struct {
    double x, y, radius;
    double direction[2]; // of length 1
} Circle;

// How far it goes before it touches, or infinity. `normal` then points from there to its centre.
double circle_reach_segment(const Circle *circle, const Segment *segment, double normal[2]);

// The walls that a body touches where it is now.
typedef struct {
    double normals[MOST_CONTACTS][2];
    int count;
} TouchedWalls;

// Picks the way nearest to `wish` that leads into no contact, and returns the share of the wish's
// length that goes that way; 0 if there is none.
double slide(const TouchedWalls *contacts, const double wish[2], double direction[2]);

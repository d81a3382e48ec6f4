// An upright box that moves in a straight line, against one triangle, which stops it from both
// sides.
#pragma once

#include <stdbool.h>

typedef struct {
    double middle[3], half_size[3];
    double direction[3], reach; // the direction has length 1
    double tolerance;           // it passes what stands out no more than this into its way
} BoxSweep;

// Of the planes that part the two where they meet, `normal` is that of the one that turns the box
// least, so the seam between two triangles of a wall never stops a slide along it. A triangle that
// the box overlaps already only stops it going deeper.
bool box_meets_triangle(const BoxSweep *sweep, const double corners[3][3], double *distance,
                        double normal[3]);

// How far the box, where it starts, must go along the triangle's own normal to be clear of it; 0 if
// they overlap by no more than the tolerance.
double box_depth_in_triangle(const BoxSweep *sweep, const double corners[3][3], double normal[3]);

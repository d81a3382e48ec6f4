// Convex polygons in space, for cutting by planes. Their corners are kept on a stack, which a
// caller pops by setting its count back. A plane is a normal of length 1 and an offset.
#pragma once

#include "base/array.h"
#include "base/vector3.h"

// A corner that is nearer to a plane than this is on it.
#define ON_PLANE 0.005

typedef struct {
    ARRAY(double) numbers; // x, y and z in turns
    bool out_of_memory;    // since when every new winding has been empty
} WindingStack;

// Counter-clockwise from the front. One with no corners is nothing.
typedef struct {
    size_t start; // in the stack's numbers
    uint32_t count;
} Winding;

typedef enum { SIDE_FRONT, SIDE_BACK, SIDE_ON, SIDE_BOTH } Side;

typedef const double (*Points)[3];

// Good until the stack grows.
static inline Points winding_points(const WindingStack *stack, Winding winding) {
    return (Points)(stack->numbers.items + winding.start);
}

static inline double plane_distance(const double plane[4], const double point[3]) {
    return dot(plane, point) - plane[3];
}

static inline void plane_reverse(const double plane[4], double reversed[4]) {
    for (int i = 0; i < 4; i++)
        reversed[i] = -plane[i];
}

// The points may not be the stack's own.
Winding winding_push(WindingStack *stack, Points points, uint32_t count);
// A square on the plane that reaches past the limits of any level.
Winding winding_of_plane(WindingStack *stack, const double plane[4]);
Side winding_side(const WindingStack *stack, Winding winding, const double plane[4]);
// Gives what is in front and what is behind. A winding that is on the plane is in neither.
Side winding_split(WindingStack *stack, Winding winding, const double plane[4], Winding halves[2]);
// What is behind the plane, or on it.
Winding winding_clip(WindingStack *stack, Winding winding, const double plane[4]);
// Pops the stack to `start`, but for this winding, which is moved there.
Winding winding_keep(WindingStack *stack, Winding winding, size_t start);
// The mean of its corners.
void winding_middle(const WindingStack *stack, Winding winding, double middle[3]);
void winding_bounds(const WindingStack *stack, Winding winding, double bounds[2][3]);
// The least and the most of its corners' dot products with the axis.
void winding_span(const WindingStack *stack, Winding winding, const double axis[3], double span[2]);
double winding_area(const WindingStack *stack, Winding winding);
// Turns it to face the other way, in place.
void winding_reverse(WindingStack *stack, Winding winding);

// By separating axes: the triangle's normal, the box's three, and each edge crossed with those.
#include "scene/collision/box_sweep.h"

#include "base/numbers.h"
#include "base/vector3.h"

#include <math.h>

enum { AXES = 13 };

static const double GLANCING = 1e-9; // a cosine this small is movement along a plane

// The box is `gap` clear of the triangle on the side of `normal`, and that grows by `rate` for each
// unit that it goes.
typedef struct {
    double normal[3], gap, rate;
} Plane;

typedef struct {
    const BoxSweep *sweep;
    double corners[3][3]; // from the box's middle
    Plane planes[2 * AXES];
    int count;
} Pair;

static inline bool stays_clear(const BoxSweep *sweep, double gap, double rate) {
    return gap >= -sweep->tolerance && (rate >= -GLANCING || gap + rate * sweep->reach >= 0);
}

// False if the axis keeps the two apart all the way.
static inline __attribute__((always_inline)) bool add_axis(Pair *pair, double x, double y,
                                                           double z) {
    double square = x * x + y * y + z * z;
    if (square < 1e-30) return true;
    const BoxSweep *sweep = pair->sweep;
    double scale = 1 / sqrt(square), axis[] = {x * scale, y * scale, z * scale};
    double a = dot(axis, pair->corners[0]), b = dot(axis, pair->corners[1]);
    double c = dot(axis, pair->corners[2]), rate = dot(axis, sweep->direction);
    double extent = dot(sweep->half_size, (double[]){fabs(axis[0]), fabs(axis[1]), fabs(axis[2])});
    double ahead = -MAX(MAX(a, b), c) - extent, behind = MIN(MIN(a, b), c) - extent;
    if (stays_clear(sweep, ahead, rate) || stays_clear(sweep, behind, -rate)) return false;
    pair->planes[pair->count++] = (Plane){{axis[0], axis[1], axis[2]}, ahead, rate};
    pair->planes[pair->count++] = (Plane){{-axis[0], -axis[1], -axis[2]}, behind, -rate};
    return true;
}

static bool find_planes(Pair *pair, const BoxSweep *sweep, const double corners[3][3]) {
    double edges[3][3], normal[3];
    pair->sweep = sweep;
    pair->count = 0;
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++) {
            pair->corners[i][axis] = corners[i][axis] - sweep->middle[axis];
            edges[i][axis] = corners[(i + 1) % 3][axis] - corners[i][axis];
        }
    }
    cross(edges[0], edges[1], normal);
    if (!add_axis(pair, normal[0], normal[1], normal[2]) || !add_axis(pair, 0, 0, 1) ||
        !add_axis(pair, 1, 0, 0) || !add_axis(pair, 0, 1, 0))
        return false;
    for (int i = 0; i < 3; i++) {
        // With a part of 0, the product is one of the box's own axes.
        double x = edges[i][0], y = edges[i][1], z = edges[i][2];
        if (x != 0 && y != 0 && !add_axis(pair, y, -x, 0)) return false;
        if (x != 0 && z != 0 && !add_axis(pair, z, 0, -x)) return false;
        if (y != 0 && z != 0 && !add_axis(pair, 0, z, -y)) return false;
    }
    return true;
}

bool box_meets_triangle(const BoxSweep *sweep, const double corners[3][3], double *distance,
                        double normal[3]) {
    Pair pair;
    if (!find_planes(&pair, sweep, corners)) return false;
    const Plane *planes = pair.planes, *gentlest = NULL;
    double entry = 0, widest = -INFINITY;
    for (int i = 0; i < pair.count; i++)
        if (planes[i].gap > 0) entry = MAX(entry, planes[i].gap / -planes[i].rate);
    for (int i = 0; i < pair.count; i++)
        widest = MAX(widest, planes[i].gap + planes[i].rate * entry);
    double least_gap = MIN(-sweep->tolerance, widest);
    for (int i = 0; i < pair.count; i++)
        if (planes[i].gap + planes[i].rate * entry >= least_gap &&
            (!gentlest || planes[i].rate > gentlest->rate))
            gentlest = &planes[i];
    if (!gentlest || gentlest->rate >= -GLANCING) return false;
    *distance = entry;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = gentlest->normal[axis] + 0; // never -0
    return true;
}

double box_depth_in_triangle(const BoxSweep *sweep, const double corners[3][3], double normal[3]) {
    BoxSweep still = *sweep;
    still.direction[0] = still.direction[1] = still.direction[2] = still.reach = 0;
    Pair pair;
    if (!find_planes(&pair, &still, corners)) return 0;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = pair.planes[0].normal[axis];
    return -pair.planes[0].gap;
}

#include "render/polygons/footprint.h"

#include "base/vector3.h"

// The rays just outside a box's corners, clockwise from its top left.
typedef struct {
    double origins[4][3], ways[4][3];
} Frustum;

static Frustum frustum_of(const View *view, Rect box) {
    Frustum frustum;
    for (int i = 0; i < 4; i++)
        view_ray(view, i == 1 || i == 2 ? box.right : box.left, i < 2 ? box.top : box.bottom,
                 frustum.origins[i], frustum.ways[i]);
    return frustum;
}

static double turn_between(const double *from, const double *to) {
    return from[0] * to[1] - from[1] * to[0];
}

// Finds the rays that lie farthest clockwise and counter-clockwise on the plan. False if they span
// half a turn or more, as they do round the vertical.
static bool find_wedge(const Frustum *frustum, const double **first, const double **last) {
    *first = *last = frustum->ways[0];
    for (int i = 1; i < 4; i++) {
        if (turn_between(*first, frustum->ways[i]) < 0) *first = frustum->ways[i];
        if (turn_between(*last, frustum->ways[i]) > 0) *last = frustum->ways[i];
    }
    for (int i = 0; i < 4; i++)
        if (turn_between(*first, frustum->ways[i]) < 0 || turn_between(*last, frustum->ways[i]) > 0)
            return false;
    return turn_between(*first, *last) > 0;
}

// A plane through `origin` keeps what its normal points to, at whichever height keeps the most.
static void add_side(Footprint *footprint, const double normal[3], const double origin[3],
                     double low, double high) {
    double rise = normal[2] == 0 ? 0 : normal[2] * ((normal[2] > 0 ? high : low) - origin[2]);
    if (!(rise < INFINITY)) return;
    double *side = footprint->sides[footprint->count++];
    side[0] = normal[0];
    side[1] = normal[1];
    side[2] = rise - normal[0] * origin[0] - normal[1] * origin[1];
}

Footprint footprint_of(const View *view, Rect box, double low, double high) {
    Footprint footprint = {.count = 0};
    Frustum frustum = frustum_of(view, box);
    const double *first, *last;
    if (!view->orthographic && find_wedge(&frustum, &first, &last)) {
        add_side(&footprint, (const double[]){-first[1], first[0], 0}, view->position, low, high);
        add_side(&footprint, (const double[]){last[1], -last[0], 0}, view->position, low, high);
    }
    for (int i = 0; i < 4 && high < INFINITY; i++) {
        double along[3], normal[3];
        for (int axis = 0; axis < 3; axis++)
            along[axis] = (i % 2 ? view->down : view->right)[axis] * (i < 2 ? 1 : -1);
        cross(frustum.ways[i], along, normal);
        add_side(&footprint, normal, frustum.origins[i], low, high);
    }
    return footprint;
}

// Like an angle from 0 to BEARINGS, and never faster than one in radians times BEARINGS / 4.
static double bearing_of(double x, double y) {
    double part = x / (fabs(x) + fabs(y));
    return (y >= 0 ? 1 - part : 3 + part) * (BEARINGS / 4.0);
}

void reaches_find(const PolygonsCommand *command, Reaches *reaches) {
    const View *view = command->spatial.view;
    Rect clip = command->spatial.clip;
    *reaches =
        (Reaches){.eye = {view->position[0], view->position[1]}, .endless = view->orthographic};
    for (size_t index = 0; index < region_count(clip) && !reaches->endless; index++) {
        const RegionPatches *region = &command->regions[index];
        Frustum frustum = frustum_of(view, rect_intersect(region_rect(clip, index), clip));
        double longest = 0;
        for (int i = 0; i < 4; i++)
            longest = fmax(longest, frustum.ways[i][0] * frustum.ways[i][0] +
                                        frustum.ways[i][1] * frustum.ways[i][1]);
        bool hides = region->covered && !command_blends(&command->spatial) && !command->overdraw;
        float distance = hides ? (float)(1.001 * sqrt(longest) / region->least_depth) : INFINITY;
        const double *first, *last;
        int from = 0, to = BEARINGS - 1;
        if (find_wedge(&frustum, &first, &last)) {
            from = (int)bearing_of(first[0], first[1]);
            to = (int)bearing_of(last[0], last[1]);
        }
        for (int i = from; i <= (to < from ? to + BEARINGS : to); i++)
            reaches->distances[i % BEARINGS] = fmaxf(reaches->distances[i % BEARINGS], distance);
    }
}

bool reaches_include(const Reaches *reaches, double x, double y, double radius) {
    x -= reaches->eye[0];
    y -= reaches->eye[1];
    double nearest = sqrt(x * x + y * y) - radius;
    if (reaches->endless || !(nearest > 0 && nearest < INFINITY)) return true;
    double middle = bearing_of(x, y) + BEARINGS, half = MIN(radius / nearest, 2) * (BEARINGS / 4.0);
    for (int i = (int)(middle - half); i <= (int)(middle + half); i++)
        if (reaches->distances[i % BEARINGS] >= nearest) return true;
    return false;
}

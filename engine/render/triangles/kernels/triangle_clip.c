// Cuts a triangle to the near plane and the guard band. Few need it, so it goes one at a time.
#include "render/triangles/kernels/triangles.h"

enum { CLIP_PLANES = 5, MOST_CORNERS = 16 };

typedef struct {
    double values[6]; // x, y, z, then the weights
} Corner;

static double divisor(const Projection *projection, const Corner *corner) {
    return projection->orthographic ? 1 : corner->values[2];
}

static double distance_inside(const Projection *projection, const Corner *corner, int plane) {
    if (plane == 0) return corner->values[2] - projection->near;
    double coordinate = corner->values[(plane - 1) / 2];
    return GUARD_BAND * divisor(projection, corner) + (plane & 1 ? coordinate : -coordinate);
}

// Always from the inner corner to the outer, so that neighbours get the very same point.
static Corner crossing(const Corner *inner, double inside, const Corner *outer, double outside) {
    Corner corner;
    for (size_t i = 0; i < COUNT_OF(corner.values); i++)
        corner.values[i] = inner->values[i] +
                           (outer->values[i] - inner->values[i]) * (inside / (inside - outside));
    return corner;
}

static int cut(const Projection *projection, Corner *polygon, int count, int plane) {
    Corner kept[MOST_CORNERS];
    int total = 0;
    for (int i = 0; i < count && total + 2 <= MOST_CORNERS; i++) {
        const Corner *a = &polygon[i], *b = &polygon[(i + 1) % count];
        double here = distance_inside(projection, a, plane),
               next = distance_inside(projection, b, plane);
        if (here >= 0) kept[total++] = *a;
        if (here >= 0 && next < 0) kept[total++] = crossing(a, here, b, next);
        if (here < 0 && next >= 0) kept[total++] = crossing(b, next, a, here);
    }
    memcpy(polygon, kept, total * sizeof *kept);
    return total;
}

// Rounding may have left it a little outside.
static void put_corner(const Projection *projection, Corner corner, Corners *corners, int index,
                       int lane) {
    corner.values[2] = MAX(corner.values[2], projection->near);
    double limit = (GUARD_BAND + 100) * divisor(projection, &corner);
    for (int axis = 0; axis < 3; axis++) {
        corners->at[index][axis][lane] =
            (float)(axis < 2 ? CLAMP(corner.values[axis], -limit, limit) : corner.values[2]);
        corners->weights[index][axis][lane] = (float)corner.values[3 + axis];
    }
}

// Rounding would put the eye on one side of such a face, which would then fill half the screen.
static bool passes_through_eye(const Projection *projection, const Corner corners[3]) {
    double at[3][3], size = 0;
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++) {
            at[i][axis] = corners[i].values[axis] * (axis < 2 ? projection->pixel : 1);
            size = MAX(fabs(at[i][axis]), size);
        }
    }
    double volume = 0, squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        double normal = (at[1][u] - at[0][u]) * (at[2][v] - at[0][v]) -
                        (at[1][v] - at[0][v]) * (at[2][u] - at[0][u]);
        volume += normal * at[0][axis];
        squares += normal * normal;
    }
    return fabs(volume) < CORNER_ERROR * size * sqrt(squares);
}

void KERNEL(draw_clipped)(const Batch *batch, const Corners *corners, int lane) {
    const Projection *projection = &batch->command->projection;
    Corner polygon[MOST_CORNERS];
    int count = 3;
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabsf(corners->at[i][axis][lane]) < 1e33F)) return;
            polygon[i].values[axis] = corners->at[i][axis][lane];
            polygon[i].values[3 + axis] =
                corners->whole ? corners->weights[i][axis][lane] : (float)(i == axis);
        }
    }
    if (!projection->orthographic && !corners->whole && passes_through_eye(projection, polygon))
        return;
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        count = cut(projection, polygon, count, plane);
    Corners fan = {.whole = corners->whole ? corners->whole : corners, .clipped = true};
    fan.farthest[lane] = corners->farthest[lane];
    for (int i = 2; i < count; i++) {
        put_corner(projection, polygon[0], &fan, 0, lane);
        put_corner(projection, polygon[i - 1], &fan, 1, lane);
        put_corner(projection, polygon[i], &fan, 2, lane);
        KERNEL(draw_triangles)(batch, &fan, 1U << lane);
    }
}

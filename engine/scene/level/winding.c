#include "scene/level/winding.h"

#include "scene/level/level.h"

#include <math.h>
#include <string.h>

static bool reserve(WindingStack *stack, size_t corners) {
    if (!array_reserve(&stack->numbers, 3 * corners)) stack->out_of_memory = true;
    return !stack->out_of_memory;
}

static void append(WindingStack *stack, Winding *winding, const double point[3]) {
    memcpy(stack->numbers.items + winding->start + 3 * (size_t)winding->count++, point,
           3 * sizeof *point);
}

Winding winding_push(WindingStack *stack, Points points, uint32_t count) {
    if (!reserve(stack, count)) return (Winding){0};
    Winding winding = {stack->numbers.count, count};
    memcpy(stack->numbers.items + winding.start, points, count * sizeof *points);
    stack->numbers.count += 3 * (size_t)count;
    return winding;
}

// It is square along the two axes that the plane is least steep to, so that those stay exact.
Winding winding_of_plane(WindingStack *stack, const double plane[4]) {
    int main = fabs(plane[0]) > fabs(plane[1]) ? 0 : 1;
    if (fabs(plane[2]) >= fabs(plane[main])) main = 2;
    int u = (main + 1) % 3, v = (main + 2) % 3;
    double corners[4][3], reach = 2.0 * LEVEL_MAX_COORDINATE;
    for (int i = 0; i < 4; i++) {
        corners[i][u] = i == 0 || i == 3 ? -reach : reach;
        corners[i][v] = (i < 2) == (plane[main] > 0) ? -reach : reach;
        corners[i][main] =
            (plane[3] - plane[u] * corners[i][u] - plane[v] * corners[i][v]) / plane[main];
    }
    return winding_push(stack, (Points)corners, 4);
}

Side winding_side(const WindingStack *stack, Winding winding, const double plane[4]) {
    bool front = false, back = false;
    for (uint32_t i = 0; i < winding.count; i++) {
        double distance = plane_distance(plane, winding_points(stack, winding)[i]);
        front |= distance > ON_PLANE;
        back |= distance < -ON_PLANE;
    }
    if (front) return back ? SIDE_BOTH : SIDE_FRONT;
    return back ? SIDE_BACK : SIDE_ON;
}

static void find_crossing(const double plane[4], const double from[3], const double to[3],
                          double fraction, double crossing[3]) {
    for (int axis = 0; axis < 3; axis++)
        crossing[axis] = fabs(plane[axis]) == 1 ? plane[axis] * plane[3]
                                                : from[axis] + fraction * (to[axis] - from[axis]);
}

Side winding_split(WindingStack *stack, Winding winding, const double plane[4], Winding halves[2]) {
    Side side = winding_side(stack, winding, plane);
    halves[SIDE_FRONT] = halves[SIDE_BACK] = (Winding){0};
    if (side <= SIDE_BACK) halves[side] = winding;
    size_t room = 2 * (size_t)winding.count; // rounding can make any edge cross
    if (side != SIDE_BOTH || !reserve(stack, 2 * room)) return side;
    halves[SIDE_FRONT].start = stack->numbers.count;
    halves[SIDE_BACK].start = stack->numbers.count + 3 * room;
    Points points = winding_points(stack, winding);
    double here = plane_distance(plane, points[0]);
    for (uint32_t i = 0; i < winding.count; i++) {
        const double *next = points[i + 1 < winding.count ? i + 1 : 0];
        double there = plane_distance(plane, next), crossing[3];
        if (here >= -ON_PLANE) append(stack, &halves[SIDE_FRONT], points[i]);
        if (here <= ON_PLANE) append(stack, &halves[SIDE_BACK], points[i]);
        if (MAX(here, there) > ON_PLANE && MIN(here, there) < -ON_PLANE) {
            find_crossing(plane, points[i], next, here / (here - there), crossing);
            append(stack, &halves[SIDE_FRONT], crossing);
            append(stack, &halves[SIDE_BACK], crossing);
        }
        here = there;
    }
    halves[SIDE_BACK] = winding_keep(stack, halves[SIDE_BACK],
                                     stack->numbers.count + 3 * (size_t)halves[SIDE_FRONT].count);
    return side;
}

Winding winding_clip(WindingStack *stack, Winding winding, const double plane[4]) {
    Winding halves[2];
    return winding_split(stack, winding, plane, halves) == SIDE_ON ? winding : halves[SIDE_BACK];
}

Winding winding_keep(WindingStack *stack, Winding winding, size_t start) {
    size_t numbers = 3 * (size_t)winding.count;
    if (numbers)
        memmove(stack->numbers.items + start, stack->numbers.items + winding.start,
                numbers * sizeof(double));
    stack->numbers.count = start + numbers;
    return (Winding){start, winding.count};
}

void winding_middle(const WindingStack *stack, Winding winding, double middle[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (uint32_t i = 0; i < winding.count; i++)
            sum += winding_points(stack, winding)[i][axis];
        middle[axis] = sum / winding.count;
    }
}

void winding_bounds(const WindingStack *stack, Winding winding, double bounds[2][3]) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < winding.count; i++) {
            low = MIN(low, winding_points(stack, winding)[i][axis]);
            high = MAX(high, winding_points(stack, winding)[i][axis]);
        }
        bounds[0][axis] = low;
        bounds[1][axis] = high;
    }
}

void winding_span(const WindingStack *stack, Winding winding, const double axis[3],
                  double span[2]) {
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (uint32_t i = 0; i < winding.count; i++) {
        double along = dot(axis, winding_points(stack, winding)[i]);
        span[0] = MIN(span[0], along);
        span[1] = MAX(span[1], along);
    }
}

double winding_area(const WindingStack *stack, Winding winding) {
    double sum[3] = {0};
    for (uint32_t i = 2; i < winding.count; i++) {
        Points points = winding_points(stack, winding);
        double first[3], second[3], product[3];
        difference(points[i - 1], points[0], first);
        difference(points[i], points[0], second);
        cross(first, second, product);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += product[axis];
    }
    return sqrt(dot(sum, sum)) / 2;
}

void winding_reverse(WindingStack *stack, Winding winding) {
    for (size_t i = 0; i < winding.count / 2; i++)
        for (size_t axis = 0; axis < 3; axis++) {
            double *numbers = stack->numbers.items + winding.start + axis;
            double early = numbers[3 * i];
            numbers[3 * i] = numbers[3 * (winding.count - 1 - i)];
            numbers[3 * (winding.count - 1 - i)] = early;
        }
}

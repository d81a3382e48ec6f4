// Where walls and boxes fall on a strip. In doubles: two walls that share a corner must agree on
// its column.
#include "render/columns/columns.h"

static uint64_t bits_below(int count) {
    return count >= STRIP_WIDTH ? UINT64_MAX : count > 0 ? (1ULL << count) - 1 : 0;
}

uint64_t strip_open_between(const Strip *strip, int left, int right) {
    return strip->open & bits_below(right - strip->left) & ~bits_below(left - strip->left);
}

void strip_open(Strip *strip, Rect clip, int32_t beyond) {
    strip->open = UINT64_MAX;
    strip->open = strip_open_between(strip, clip.left, clip.right);
    for (int i = 0; i < STRIP_WIDTH; i++) {
        strip->top[i] = clip.top;
        strip->bottom[i] = strip->open >> i & 1 ? clip.bottom : clip.top;
        strip->beyond[i] = beyond;
    }
}

// Whether some of the box is on the side of the eye that `across` * right + `ahead` * ahead faces.
static bool reaches(const View *view, const float bounds[4], double across, double ahead) {
    double x = across * view->right[0] + ahead * view->ahead[0],
           y = across * view->right[1] + ahead * view->ahead[1];
    return x * (bounds[x > 0 ? 2 : 0] - view->position[0]) +
               y * (bounds[y > 0 ? 3 : 1] - view->position[1]) >=
           0;
}

// The rays at the outer edges of the open columns go this far across for `focal` ahead.
static double leftmost_ray(const Strip *strip) {
    return strip->left + __builtin_ctzll(strip->open) - strip->view->center[0];
}

static double rightmost_ray(const Strip *strip) {
    return strip->left + STRIP_WIDTH - __builtin_clzll(strip->open) - strip->view->center[0];
}

bool strip_may_show(const Strip *strip, const float bounds[4]) {
    const View *view = strip->view;
    return strip->open && reaches(view, bounds, view->focal, -leftmost_ray(strip)) &&
           reaches(view, bounds, -view->focal, rightmost_ray(strip)) && reaches(view, bounds, 0, 1);
}

bool strip_heads_towards(const Strip *strip, double x, double y) {
    const View *view = strip->view;
    double across = x * view->right[0] + y * view->right[1],
           ahead = x * view->ahead[0] + y * view->ahead[1];
    return strip->open && across * (across > 0 ? rightmost_ray(strip) : leftmost_ray(strip)) +
                                  ahead * view->focal >
                              0;
}

static void see_point(const View *view, const double point[2], double seen[2]) {
    double x = point[0] - view->position[0], y = point[1] - view->position[1];
    seen[0] = x * view->right[0] + y * view->right[1];
    seen[1] = x * view->ahead[0] + y * view->ahead[1];
}

bool strip_span_wall(const Strip *strip, const double part[2][2], ColumnWall *wall) {
    const View *view = strip->view;
    double ends[2][2], near = view_near(view);
    see_point(view, part[0], ends[0]);
    see_point(view, part[1], ends[1]);
    if (!(ends[0][1] >= near || ends[1][1] >= near)) return false;
    int columns[2];
    for (int i = 0; i < 2; i++) {
        const double *end = ends[i], *other = ends[1 - i];
        double across = end[1] < near
                            ? end[0] + (other[0] - end[0]) * (near - end[1]) / (other[1] - end[1])
                            : end[0];
        columns[i] = pixel_edge(view->center[0] + view->focal * across / MAX(end[1], near));
    }
    wall->left = columns[0];
    wall->right = columns[1];
    return strip_open_between(strip, wall->left, wall->right);
}

void strip_aim_wall(const Strip *strip, const double whole[2][2], const double part[2][2],
                    ColumnWall *wall) {
    const View *view = strip->view;
    double left[2], ends[2][2], near = view_near(view);
    see_point(view, whole[0], left);
    see_point(view, part[0], ends[0]);
    see_point(view, part[1], ends[1]);
    double x = whole[1][0] - whole[0][0], y = whole[1][1] - whole[0][1],
           scale = 1 / sqrt(x * x + y * y);
    x *= scale;
    y *= scale;
    double across = x * view->right[0] + y * view->right[1],
           ahead = x * view->ahead[0] + y * view->ahead[1];
    double nearest = MIN(ends[0][1], ends[1][1]), farthest = MAX(ends[0][1], ends[1][1]);
    wall->line = (WallLine){
        .left_end = {(float)left[0], (float)left[1]},
        .direction = {(float)across, (float)ahead},
        .distance = (float)(across * left[1] - ahead * left[0]),
        .least_depth = (float)(1 / MAX(farthest, near)),
        .most_depth = (float)(1 / MAX(nearest, near)),
        .normal = {(float)y, (float)-x},
    };
}

// It judges the square around the circle.
bool columns_may_show(const ColumnsCommand *command, double x, double y, double radius) {
    const View *view = command->spatial.view;
    Rect clip = command->spatial.clip;
    double seen[2];
    see_point(view, (const double[]){x, y}, seen);
    double nearest = MAX(seen[1] - radius, 1e-30), farthest = seen[1] + radius;
    if (farthest <= 0 || rect_is_empty(clip)) return false;
    double left = seen[0] - radius, right = seen[0] + radius;
    left *= view->focal / (left < 0 ? nearest : farthest);
    right *= view->focal / (right > 0 ? nearest : farthest);
    int first = MAX(pixel_edge(view->center[0] + left) - 1, clip.left);
    int end = MIN(pixel_edge(view->center[0] + right) + 1, clip.right);
    if (first >= end) return false;
    double depth = 1.001 / nearest;
    const StripSpans *strips = command->strips;
    for (int column = first & -MAX_LANES; column < end; column += MAX_LANES) {
        const StripSpans *strip = &strips[column / STRIP_WIDTH - clip.left / STRIP_WIDTH];
        if (depth >= strip->backdrop[column % STRIP_WIDTH / MAX_LANES]) return true;
    }
    return false;
}

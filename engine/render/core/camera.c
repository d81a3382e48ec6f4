#include "render/core/camera.h"

#include "base/numbers.h"
#include "base/vector3.h"

#include <math.h>
#include <string.h>

// The tangent of the steepest pitch that a sheared view follows: about 80 degrees.
static const double STEEPEST_SLOPE = 6;

static bool normalize(double vector[3], double shortest) {
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    if (!(length > shortest && isfinite(length))) return false;
    for (int i = 0; i < 3; i++)
        vector[i] /= length;
    return true;
}

void camera_turn(Camera *camera, double yaw, double pitch) {
    double forward[3] = {cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), sin(pitch)};
    double right[3] = {sin(yaw), -cos(yaw), 0};
    memcpy(camera->forward, forward, sizeof forward);
    memcpy(camera->right, right, sizeof right);
    cross(right, forward, camera->up);
    camera->stands = true;
}

bool camera_look_along(Camera *camera, const double direction[3], const double up[3]) {
    memcpy(camera->forward, direction, sizeof camera->forward);
    camera->stands = up[0] == 0 && up[1] == 0 && up[2] > 0;
    if (!normalize(camera->forward, 0)) return false;
    double ups[][3] = {{up[0], up[1], up[2]}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(ups); i++) {
        normalize(ups[i], 0);
        cross(camera->forward, ups[i], camera->right);
        if (normalize(camera->right, 1e-9)) break;
    }
    cross(camera->right, camera->forward, camera->up);
    return true;
}

static void shear(View *view) {
    double slope = view->ahead[2] / hypot(view->ahead[0], view->ahead[1]);
    double level[3] = {view->ahead[0], view->ahead[1], 0};
    if (!normalize(level, 1e-9)) {
        level[0] = -view->right[1];
        level[1] = view->right[0];
    }
    double right[3] = {level[1], -level[0], 0}, down[3] = {0, 0, -1};
    memcpy(view->ahead, level, sizeof level);
    memcpy(view->right, right, sizeof right);
    memcpy(view->down, down, sizeof down);
    view->center[1] += view->focal * CLAMP(slope, -STEEPEST_SLOPE, STEEPEST_SLOPE);
}

View camera_view(const Camera *camera, int target_width, int target_height) {
    const double whole[4] = {0, 0, target_width, target_height};
    const double *port = camera->viewport[2] > 0 ? camera->viewport : whole;
    View view = {
        .center = {port[0] + port[2] / 2, port[1] + port[3] / 2},
        .focal = camera->width > 0 ? port[2] / camera->width : port[2] / 2 / tan(camera->fov / 2),
        .near = camera->near,
        .roll = {cos(camera->roll), sin(camera->roll)},
        .orthographic = camera->width > 0,
    };
    double cosine = view.roll[0], sine = view.roll[1];
    for (int i = 0; i < 3; i++) {
        view.position[i] = camera->position[i];
        view.right[i] = camera->right[i] * cosine - camera->up[i] * sine;
        view.down[i] = -(camera->up[i] * cosine + camera->right[i] * sine);
        view.ahead[i] = camera->forward[i];
    }
    if (camera->shear) shear(&view);
    view.lean = camera->stands ? view.ahead[2] : 0;
    return view;
}

bool view_is_level(const View *view) {
    return !view->orthographic && view->ahead[2] == 0 && view->right[2] == 0 && view->down[2] < 0;
}

void view_turn(const View *view, const double direction[3], double result[3]) {
    result[0] = dot(view->right, direction);
    result[1] = dot(view->down, direction);
    result[2] = dot(view->ahead, direction);
}

void view_transform(const View *view, const double point[3], double result[3]) {
    double offset[3];
    for (int i = 0; i < 3; i++)
        offset[i] = point[i] - view->position[i];
    view_turn(view, offset, result);
}

void view_ray(const View *view, double x, double y, double origin[3], double direction[3]) {
    double across = (x - view->center[0]) / view->focal, down = (y - view->center[1]) / view->focal;
    for (int i = 0; i < 3; i++) {
        double aside = across * view->right[i] + down * view->down[i];
        origin[i] = view->position[i] + (view->orthographic ? aside : 0);
        direction[i] = view->ahead[i] + (view->orthographic ? 0 : aside);
    }
}

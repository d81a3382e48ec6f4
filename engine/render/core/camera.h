// The one camera that worlds, meshes and billboards share. It is fixed when it is set.
#pragma once

#include <stdbool.h>

typedef struct {
    double position[3];
    double forward[3], right[3], up[3]; // orthonormal, before the roll
    double roll;                        // about `forward`; above 0 lowers the right side
    bool stands;                        // z was asked to be up
    bool shear;                         // it looks up and down by moving the horizon, as Doom does
    double fov;                         // across the viewport, in radians
    double width;                       // above 0: orthographic, and this many units across
    double near;                        // above 0; 0 picks a distance that suits what is drawn
    double viewport[4];                 // x, y, width, height in pixels; width 0: the whole target
} Camera;

// z is up; yaw 0 looks along +x and grows to the left.
void camera_turn(Camera *camera, double yaw, double pitch);
// False for a direction of no length. An `up` along the view is replaced.
bool camera_look_along(Camera *camera, const double direction[3], const double up[3]);

// A camera fitted to a target. A point at (across, down, ahead) along the axes from the position
// is at pixel center + focal * (across, down) / ahead, or without the division if orthographic.
// Its depth, as the depth buffer holds it, is 1 / ahead, or -ahead if orthographic: either is
// linear across the screen, and greater is nearer.
typedef struct {
    double position[3];
    double right[3], down[3], ahead[3];
    double center[2], focal;
    double near;    // as in Camera
    double roll[2]; // its cosine and sine
    double lean;    // how much farther a point gets by rising one unit, if the camera stands
    bool orthographic;
} View;

View camera_view(const Camera *camera, int target_width, int target_height);
// Whether verticals are columns of the screen, and horizontal planes have one depth along each row.
bool view_is_level(const View *view);
// The near distance of what has no size to suit one to, in perspective.
static inline double view_near(const View *view) {
    return view->near > 0 ? view->near : 1.0 / 256;
}

// To (across, down, ahead).
void view_transform(const View *view, const double point[3], double result[3]);
void view_turn(const View *view, const double direction[3], double result[3]);
// The ray through a point of the target; `direction` advances one unit ahead.
void view_ray(const View *view, double x, double y, double origin[3], double direction[3]);

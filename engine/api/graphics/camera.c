// The camera functions of engine.graphics.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"

static void aim(lua_State *L, Camera *camera) {
    double target[3], up[3] = {0, 0, 1};
    if (!field_numbers(L, 1, "target", 3, target)) {
        double yaw = field_number(L, 1, "yaw", 0);
        camera_turn(camera, yaw, field_number(L, 1, "pitch", 0));
        return;
    }
    field_numbers(L, 1, "up", 3, up);
    luaL_argcheck(L, camera_look_at(camera, target, up), 1, "target must differ from position");
}

static int set_camera(lua_State *L) {
    static const char *const options[] = {"position", "yaw",  "pitch",        "fov",      "target",
                                          "up",       "near", "orthographic", "viewport", NULL};
    luaL_checktype(L, 1, LUA_TTABLE);
    check_options(L, 1, options);
    Camera camera = {0};
    field_numbers(L, 1, "position", 3, camera.position);
    aim(L, &camera);
    camera.fov = field_number(L, 1, "fov", M_PI / 2);
    camera.near = field_number(L, 1, "near", 0);
    camera.width = field_number(L, 1, "orthographic", 0);
    luaL_argcheck(L, camera.fov > 0 && camera.fov < M_PI, 1, "fov is in radians, between 0 and pi");
    luaL_argcheck(L, camera.near >= 0, 1, "near must not be negative");
    luaL_argcheck(L, camera.width >= 0, 1, "orthographic is the view's width, above 0");
    if (field_numbers(L, 1, "viewport", 4, camera.viewport))
        luaL_argcheck(L, camera.viewport[2] > 0 && camera.viewport[3] > 0, 1,
                      "a viewport's width and height must be above 0");
    renderer_set_camera(api_of(L)->renderer, &camera);
    return 0;
}

static int get_camera(lua_State *L) {
    const Camera *camera = renderer_camera(api_of(L)->renderer);
    const double *forward = camera->forward;
    double angles[] = {atan2(forward[1], forward[0]),
                       atan2(forward[2], hypot(forward[0], forward[1])), camera->fov};
    push_numbers(L, camera->position, 3);
    return 3 + push_numbers(L, angles, 3);
}

static int project(lua_State *L) {
    double point[3], seen[3];
    for (int i = 0; i < 3; i++)
        point[i] = luaL_checknumber(L, i + 1);
    View view = renderer_view(api_of(L)->renderer);
    view_transform(&view, point, seen);
    if (!(seen[2] > 0)) return 0;
    for (int i = 0; i < 2; i++)
        seen[i] = view.center[i] + view.focal * seen[i] / (view.orthographic ? 1 : seen[2]);
    return push_numbers(L, seen, 3);
}

static int get_ray(lua_State *L) {
    double x = check_finite(L, 1), y = check_finite(L, 2), ray[6];
    View view = renderer_view(api_of(L)->renderer);
    view_ray(&view, x, y, ray, ray + 3);
    return push_numbers(L, ray, 6);
}

static int clear_depth(lua_State *L) {
    api_check_memory(L, renderer_clear_depth(api_of(L)->renderer));
    return 0;
}

void api_open_camera(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"setCamera", set_camera}, {"getCamera", get_camera},   {"project", project},
        {"getRay", get_ray},       {"clearDepth", clear_depth}, {NULL, NULL},
    };
    api_register(L, "graphics", functions);
}

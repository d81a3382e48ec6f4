// The camera functions of engine.graphics.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"

#include <string.h>

static void refuse_field(lua_State *L, const char *name, const char *beside) {
    if (lua_getfield(L, 1, name) != LUA_TNIL)
        luaL_argerror(L, 1, lua_pushfstring(L, "%s cannot be combined with %s", name, beside));
    lua_pop(L, 1);
}

static void aim(lua_State *L, Camera *camera) {
    double direction[3], up[3] = {0, 0, 1};
    bool has_up = field_numbers(L, 1, "up", 3, up);
    if (field_numbers(L, 1, "target", 3, direction)) {
        refuse_field(L, "yaw", "target");
        refuse_field(L, "pitch", "target");
        for (int i = 0; i < 3; i++)
            direction[i] -= camera->position[i];
    } else {
        double yaw = field_number(L, 1, "yaw", 0);
        camera_turn(camera, yaw, field_number(L, 1, "pitch", 0));
        if (!has_up) return;
        memcpy(direction, camera->forward, sizeof direction);
    }
    luaL_argcheck(L, camera_look_along(camera, direction, up), 1,
                  "target must differ from position");
}

static int set_camera(lua_State *L) {
    static const char *const options[] = {"position", "yaw",  "pitch", "fov",
                                          "target",   "up",   "near",  "orthographic",
                                          "viewport", "roll", "shear", NULL};
    luaL_checktype(L, 1, LUA_TTABLE);
    check_options(L, 1, options);
    Camera camera = {0};
    field_numbers(L, 1, "position", 3, camera.position);
    aim(L, &camera);
    camera.fov = field_number(L, 1, "fov", M_PI / 2);
    camera.near = field_number(L, 1, "near", 0);
    camera.width = field_number(L, 1, "orthographic", 0);
    camera.roll = field_number(L, 1, "roll", 0);
    camera.shear = field_boolean(L, 1, "shear", false);
    luaL_argcheck(
        L, !camera.shear || (camera.roll == 0 && camera.stands && camera.width == 0), 1,
        "shear keeps verticals upright: it cannot be combined with roll, up or orthographic");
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
                       atan2(forward[2], hypot(forward[0], forward[1])), camera->fov, camera->roll};
    push_numbers(L, camera->position, 3);
    push_numbers(L, angles, 4);
    lua_pushboolean(L, camera->shear);
    return 8;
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

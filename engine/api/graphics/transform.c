// The 2D transform of engine.graphics.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/graphics/graphics_state.h"

static Transform *transform_of(lua_State *L) {
    return &api_of(L)->graphics->transform;
}

static Transform rotation(double angle) {
    double sine = sin(angle), cosine = cos(angle);
    return (Transform){{cosine, sine}, {-sine, cosine}, {0, 0}};
}

Point check_point(lua_State *L, int index) {
    double x = check_number(L, index);
    return (Point){x, check_number(L, index + 1)};
}

Transform check_placement(lua_State *L, int place, int rest) {
    enum { X, Y, ANGLE, SCALE_X, SCALE_Y, ORIGIN_X, ORIGIN_Y, SHEAR_X, SHEAR_Y, COUNT };
    double given[COUNT] = {[SCALE_X] = 1, [SCALE_Y] = 1};
    for (int i = 0, top = lua_gettop(L); i < COUNT; i++) {
        int index = i < ANGLE ? place + i : rest + i - ANGLE;
        if (index > top) break;
        given[i] = optional_number(L, index, given[i]);
        if (i == SCALE_X) given[SCALE_Y] = given[i];
    }
    Transform placed = {{given[SCALE_X], given[SCALE_Y] * given[SHEAR_Y]},
                        {given[SCALE_X] * given[SHEAR_X], given[SCALE_Y]},
                        {0, 0}};
    if (given[ANGLE] != 0) {
        Transform turn = rotation(given[ANGLE]);
        placed = transform_compose(&turn, &placed);
    }
    Point offset = transform_direction(&placed, (Point){given[ORIGIN_X], given[ORIGIN_Y]});
    placed.origin = (Point){given[X] - offset.x, given[Y] - offset.y};
    return placed;
}

static int apply(lua_State *L, Transform step) {
    *transform_of(L) = transform_compose(transform_of(L), &step);
    return 0;
}

static int origin(lua_State *L) {
    *transform_of(L) = TRANSFORM_IDENTITY;
    return 0;
}

static int translate(lua_State *L) {
    return apply(L, (Transform){{1, 0}, {0, 1}, check_point(L, 1)});
}

static int rotate(lua_State *L) {
    return apply(L, rotation(check_number(L, 1)));
}

static int scale(lua_State *L) {
    double across = check_number(L, 1);
    return apply(L, (Transform){{across, 0}, {0, luaL_optnumber(L, 2, across)}, {0, 0}});
}

static int shear(lua_State *L) {
    Point by = check_point(L, 1);
    return apply(L, (Transform){{1, by.y}, {by.x, 1}, {0, 0}});
}

static int push_transformed(lua_State *L, Transform transform) {
    Point point = transform_point(&transform, check_point(L, 1));
    lua_pushnumber(L, point.x);
    lua_pushnumber(L, point.y);
    return 2;
}

static int to_screen(lua_State *L) {
    return push_transformed(L, *transform_of(L));
}

static int from_screen(lua_State *L) {
    return push_transformed(L, transform_inverse(transform_of(L)));
}

void api_open_transform(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"origin", origin},
        {"translate", translate},
        {"rotate", rotate},
        {"scale", scale},
        {"shear", shear},
        {"transformPoint", to_screen},
        {"inverseTransformPoint", from_screen},
        {NULL, NULL},
    };
    api_register(L, "graphics", functions);
}

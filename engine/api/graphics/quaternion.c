// Quaternions, on cglm. Each is a turn, so it is kept at unit length and cannot drift.
#include "api/graphics/quaternion.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/plain.h"
#include "api/core/results.h"
#include "base/cglm.h"

static const PlainType quaternion_type = {"Quaternion", sizeof(versor)};

static float *check_quaternion(lua_State *L, int index) {
    return plain_check(L, index, &quaternion_type);
}

static int push_quaternion(lua_State *L, versor value) {
    glm_quat_normalize_to(value, plain_push(L, &quaternion_type));
    return 1;
}

static int assign(lua_State *L, versor value) {
    glm_quat_normalize_to(value, check_quaternion(L, 1));
    lua_settop(L, 1);
    return 1;
}

// In doubles and by hypot, so that no size of input overflows or vanishes.
static void make_unit(lua_State *L, int index, const double *numbers, int count, float *unit) {
    double length = 0;
    for (int i = 0; i < count; i++)
        length = hypot(length, numbers[i] / 2);
    luaL_argcheck(L, length > 0, index, "has no direction: its numbers are all 0");
    for (int i = 0; i < count; i++)
        unit[i] = (float)(numbers[i] / 2 / length);
}

static void turn_about(double angle, vec3 axis, versor turn) {
    glm_vec3_scale(axis, (float)sin(angle / 2), turn);
    turn[3] = (float)cos(angle / 2);
}

void check_turn(lua_State *L, int first, float turn[4]) {
    if (lua_isuserdata(L, first)) {
        glm_quat_copy(check_quaternion(L, first), turn);
        return;
    }
    double numbers[4];
    vec3 axis = {0, 0, 1};
    check_numbers(L, first, 4, numbers);
    if (numbers[0] != 0) make_unit(L, first + 1, numbers + 1, 3, axis);
    turn_about(numbers[0], axis, turn);
}

int push_angle_and_axis(lua_State *L, const float turn[4]) {
    double x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    double sine = sqrt(x * x + y * y + z * z), length = w < 0 ? -sine : sine;
    if (sine == 0) return push_numbers(L, (double[]){0, 0, 0, 1}, 4);
    double angle = 2 * atan2(sine, fabs(w));
    return push_numbers(L, (double[]){angle, x / length, y / length, z / length}, 4);
}

// glm_quat_from_vecs takes any angle under a quarter of a degree for none.
static void check_between(lua_State *L, int first, versor turn) {
    vec3 ends[2], axis;
    for (int i = 0; i < 2; i++) {
        double numbers[3];
        read_numbers(L, first + i, "a direction", 3, numbers);
        make_unit(L, first + i, numbers, 3, ends[i]);
    }
    glm_vec3_cross(ends[0], ends[1], axis);
    float sine = glm_vec3_norm(axis);
    if (sine < 1e-6F) // parallel, so any axis that is square to them serves
        glm_vec3_cross(ends[0], fabsf(ends[0][0]) < 0.5F ? GLM_XUP : GLM_YUP, axis);
    glm_vec3_normalize(axis);
    turn_about(atan2(sine, (double)glm_vec3_dot(ends[0], ends[1])), axis, turn);
}

static void check_any_form(lua_State *L, int first, versor turn) {
    if (lua_gettop(L) < first) {
        glm_quat_identity(turn);
    } else if (lua_istable(L, first)) {
        check_between(L, first, turn);
    } else if (lua_toboolean(L, first + 4)) {
        double numbers[4];
        check_numbers(L, first, 4, numbers);
        make_unit(L, first, numbers, 4, turn);
    } else {
        check_turn(L, first, turn);
    }
}

static int new_quaternion(lua_State *L) {
    versor turn;
    check_any_form(L, 1, turn);
    return push_quaternion(L, turn);
}

static int set(lua_State *L) {
    versor turn;
    check_any_form(L, 2, turn);
    return assign(L, turn);
}

static int copy(lua_State *L) {
    return push_quaternion(L, check_quaternion(L, 1));
}

static int unpack(lua_State *L) {
    const float *self = check_quaternion(L, 1);
    if (!lua_toboolean(L, 2)) return push_angle_and_axis(L, self);
    return push_numbers(L, (double[]){self[0], self[1], self[2], self[3]}, 4);
}

static int new_product(lua_State *L) {
    versor product;
    glm_quat_mul(check_quaternion(L, 1), check_quaternion(L, 2), product);
    return push_quaternion(L, product);
}

static int mul(lua_State *L) {
    versor other, product;
    check_turn(L, 2, other);
    glm_quat_mul(check_quaternion(L, 1), other, product);
    return assign(L, product);
}

static int conjugate(lua_State *L) {
    versor undone;
    glm_quat_conjugate(check_quaternion(L, 1), undone);
    return assign(L, undone);
}

// cglm blends two nearly equal turns of opposite sign through zero, so the signs are matched first.
static int slerp(lua_State *L) {
    versor goal, blend;
    float *self = check_quaternion(L, 1);
    glm_quat_copy(check_quaternion(L, 2), goal);
    double amount = check_finite(L, 3);
    luaL_argcheck(L, fabs(amount) <= 1e6, 3, "must be within a million");
    if (glm_quat_dot(self, goal) < 0) glm_vec4_negate(goal);
    if (glm_quat_dot(self, goal) > 0.9999F) // cglm would not move at all between the nearest
        glm_vec4_lerp(self, goal, (float)amount, blend);
    else
        glm_quat_slerp(self, goal, (float)amount, blend);
    return assign(L, blend);
}

static int push_turned(lua_State *L, double x, double y, double z) {
    mat3 axes;
    glm_quat_mat3(check_quaternion(L, 1), axes);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, axes[0][i] * x + axes[1][i] * y + axes[2][i] * z);
    return 3;
}

static int transform_direction(lua_State *L) {
    return push_turned(L, check_number(L, 2), check_number(L, 3), check_number(L, 4));
}

static int direction(lua_State *L) {
    return push_turned(L, 0, 0, -1);
}

static int to_string(lua_State *L) {
    const float *self = check_quaternion(L, 1);
    char text[80];
    snprintf(text, sizeof text, "%g %g %g %g", self[0], self[1], self[2], self[3]);
    lua_pushstring(L, text);
    return 1;
}

void api_open_quaternion(lua_State *L) {
    static const luaL_Reg functions[] = {{"quaternion", new_quaternion}, {NULL, NULL}};
    static const luaL_Reg events[] = {
        {"__mul", new_product}, {"__tostring", to_string}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"set", set},
        {"clone", copy},
        {"unpack", unpack},
        {"mul", mul},
        {"conjugate", conjugate},
        {"slerp", slerp},
        {"direction", direction},
        {"transformDirection", transform_direction},
        {NULL, NULL},
    };
    api_register(L, "matrix", functions);
    plain_register(L, &quaternion_type, methods, events);
}

// engine.matrix: 4x4 matrices, on cglm. Each way of making one is written once, as a Maker, and
// offered twice: engine.matrix.rotation(...) gives a new matrix, m:setRotation(...) reuses one.
#include "api/graphics/matrix.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/names.h"
#include "api/core/plain.h"
#include "api/graphics/quaternion.h"
#include "base/cglm.h"

#include <stdio.h>

// cglm keeps columns[column][row]. Its mat4 is aligned to 16 or 32 bytes even under
// CGLM_ALL_UNALIGNED, so a matrix is four vec4s.
static const PlainType matrix_type = {"Matrix", sizeof(vec4[4])};

_Static_assert(_Alignof(vec4) <= _Alignof(void *), "Lua aligns userdata no better than this");

// Reads its arguments from `first` on.
typedef void Maker(lua_State *L, int first, mat4 result);

static vec4 *check_matrix(lua_State *L, int index) {
    return plain_check(L, index, &matrix_type);
}

static int push_matrix(lua_State *L, mat4 value) {
    glm_mat4_copy(value, plain_push(L, &matrix_type));
    return 1;
}

static int return_self(lua_State *L) {
    lua_settop(L, 1);
    return 1;
}

bool is_matrix(lua_State *L, int index) {
    return plain_test(L, index, &matrix_type) != NULL;
}

void matrix_optional(lua_State *L, int index, double rows[3][4]) {
    static const vec4 identity[4] = GLM_MAT4_IDENTITY_INIT;
    const vec4 *columns = lua_isnoneornil(L, index) ? identity : check_matrix(L, index);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            rows[row][column] = columns[column][row];
}

int push_matrix_into(lua_State *L, int index, const double rows[3][4]) {
    mat4 value = GLM_MAT4_IDENTITY_INIT;
    for (int i = 0; i < 12; i++)
        value[i % 4][i / 4] = (float)CLAMP(rows[i / 4][i % 4], -FLT_MAX, FLT_MAX);
    if (lua_isnoneornil(L, index)) return push_matrix(L, value);
    glm_mat4_copy(value, check_matrix(L, index));
    lua_pushvalue(L, index);
    return 1;
}

static float check_float(lua_State *L, int index) {
    double number = check_number(L, index);
    luaL_argcheck(L, fabs(number) <= FLT_MAX, index, "must be a finite number, below 3e38");
    return (float)number;
}

static void check_vector(lua_State *L, int index, const char *what, vec3 vector) {
    double numbers[3];
    read_numbers(L, index, what, 3, numbers);
    for (int i = 0; i < 3; i++) {
        luaL_argcheck(L, fabs(numbers[i]) <= FLT_MAX, index, "numbers must be below 3e38");
        vector[i] = (float)numbers[i];
    }
}

static int check_axis(lua_State *L, int index) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    const char *name = luaL_checkstring(L, index);
    if (name[0] >= 'x' && name[0] <= 'z' && !name[1]) return name[0] - 'x';
    return names_find(L, name, axes, "axis");
}

static void make_identity(lua_State *L, int first, mat4 result) {
    (void)L, (void)first;
    glm_mat4_identity(result);
}

static void make_rotation(lua_State *L, int first, mat4 result) {
    if (lua_type(L, first) != LUA_TSTRING) {
        versor turn;
        check_turn(L, first, turn);
        glm_quat_mat4(turn, result);
        return;
    }
    int i = check_axis(L, first), j = check_axis(L, first + 1);
    luaL_argcheck(L, i != j, first + 1, "a plane needs two different axes");
    double angle = check_finite(L, first + 2);
    glm_mat4_identity(result);
    result[i][i] = result[j][j] = (float)cos(angle);
    result[j][i] = (float)sin(angle);
    result[i][j] = -result[j][i];
}

static void make_translation(lua_State *L, int first, mat4 result) {
    glm_mat4_identity(result);
    for (int i = 0; i < 3; i++)
        result[3][i] = check_float(L, first + i);
}

static void make_scaling(lua_State *L, int first, mat4 result) {
    bool uniform = lua_isnoneornil(L, first + 1);
    glm_mat4_identity(result);
    for (int i = 0; i < 3; i++)
        result[i][i] = check_float(L, uniform ? first : first + i);
}

static void make_axes(lua_State *L, int first, mat4 result) {
    static const char *const names[] = {"the x axis", "the y axis", "the z axis", "the origin"};
    int count = lua_isnoneornil(L, first + 3) ? 3 : 4;
    glm_mat4_identity(result);
    for (int i = 0; i < count; i++)
        check_vector(L, first + i, names[i], result[i]);
}

// The same axes as the camera's, so `up` along the view is replaced in the same way.
static void make_look_at(lua_State *L, int first, mat4 result) {
    Camera camera = {0};
    double target[3], up[3] = {0, 0, 1};
    glm_mat4_identity(result);
    check_vector(L, first, "position", result[3]);
    read_numbers(L, first, "position", 3, camera.position);
    read_numbers(L, first + 1, "target", 3, target);
    if (!lua_isnoneornil(L, first + 2)) read_numbers(L, first + 2, "up", 3, up);
    for (int i = 0; i < 3; i++)
        target[i] -= camera.position[i];
    luaL_argcheck(L, camera_look_along(&camera, target, up), first + 1,
                  "must differ from position");
    for (int i = 0; i < 3; i++) {
        result[0][i] = (float)camera.right[i];
        result[1][i] = (float)camera.up[i];
        result[2][i] = (float)-camera.forward[i];
    }
}

static void make_product(lua_State *L, int first, mat4 result) {
    vec4 *left = check_matrix(L, first);
    glm_mat4_mul(left, check_matrix(L, first + 1), result);
}

static void make_copy(lua_State *L, int first, mat4 result) {
    glm_mat4_copy(check_matrix(L, first), result);
}

static void make_transpose(lua_State *L, int first, mat4 result) {
    glm_mat4_transpose_to(check_matrix(L, first), result);
}

// The axes are brought near unit length first, or a small scale's determinant would underflow.
static void make_inverse(lua_State *L, int first, mat4 result) {
    mat4 balanced;
    vec4 sizes = {1, 1, 1, 1};
    make_copy(L, first, balanced);
    for (int i = 0; i < 3; i++) {
        vec4 lengths;
        glm_vec4_abs(balanced[i], lengths);
        sizes[i] = glm_vec4_max(lengths);
        glm_vec4_divs(balanced[i], sizes[i], balanced[i]);
    }
    glm_mat4_inv(balanced, result);
    for (int i = 0; i < 4; i++) {
        glm_vec4_div(result[i], sizes, result[i]);
        if (!glm_vec4_isvalid(result[i])) luaL_error(L, "this matrix has no inverse");
    }
}

static int new_from(lua_State *L, Maker *make) {
    mat4 result;
    make(L, 1, result);
    return push_matrix(L, result);
}

static int set_from(lua_State *L, Maker *make) {
    vec4 *self = check_matrix(L, 1);
    mat4 result;
    make(L, 2, result);
    glm_mat4_copy(result, self);
    return return_self(L);
}

// The step happens after what the matrix did so far: self = step * self.
static int apply_from(lua_State *L, Maker *make) {
    vec4 *self = check_matrix(L, 1);
    mat4 step, result;
    make(L, 2, step);
    glm_mat4_mul(step, self, result);
    glm_mat4_copy(result, self);
    return return_self(L);
}

#define BIND(form, name)                                                                           \
    static int form##_##name(lua_State *L) {                                                       \
        return form##_from(L, make_##name);                                                        \
    }
#define BIND_NEW_AND_SET(name) BIND(new, name) BIND(set, name)

BIND_NEW_AND_SET(identity)
BIND_NEW_AND_SET(rotation)
BIND_NEW_AND_SET(translation)
BIND_NEW_AND_SET(scaling)
BIND_NEW_AND_SET(axes)
BIND_NEW_AND_SET(look_at)
BIND_NEW_AND_SET(product)
BIND_NEW_AND_SET(copy)
BIND_NEW_AND_SET(transpose)
BIND_NEW_AND_SET(inverse)
BIND(apply, rotation)
BIND(apply, translation)
BIND(apply, scaling)

static float *check_element(lua_State *L) {
    vec4 *self = check_matrix(L, 1);
    size_t row = check_index(L, 2, 4);
    return &self[check_index(L, 3, 4)][row];
}

static int get(lua_State *L) {
    lua_pushnumber(L, *check_element(L));
    return 1;
}

static int set(lua_State *L) {
    float *element = check_element(L);
    *element = check_float(L, 4);
    return return_self(L);
}

// Unit axes that are square to each other and not mirrored.
static void find_axes(lua_State *L, vec4 *self, mat3 axes) {
    for (int i = 0; i < 2; i++) { // near unit length first, or a small scale would count as none
        glm_vec3_abs(self[i], axes[i]);
        glm_vec3_divs(self[i], glm_vec3_max(axes[i]), axes[i]);
        glm_vec3_normalize(axes[i]);
    }
    glm_vec3_crossn(axes[0], axes[1], axes[2]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
    if (!(glm_vec3_norm2(axes[1]) > 0.5F)) luaL_error(L, "the x and y axes span no plane");
}

static int get_orientation(lua_State *L) {
    mat3 axes;
    versor turn;
    find_axes(L, check_matrix(L, 1), axes);
    glm_mat3_quat(axes, turn);
    return push_angle_and_axis(L, turn);
}

static int orthonormalize(lua_State *L) {
    vec4 *self = check_matrix(L, 1);
    mat3 axes;
    find_axes(L, self, axes);
    if (glm_vec3_dot(axes[2], self[2]) < 0) glm_vec3_negate(axes[2]);
    for (int i = 0; i < 3; i++)
        glm_vec3_copy(axes[i], self[i]);
    return return_self(L);
}

// In doubles, so that a far-off point keeps its precision.
static int transform(lua_State *L, double w) {
    vec4 *self = check_matrix(L, 1);
    double x = check_number(L, 2), y = check_number(L, 3), z = check_number(L, 4);
    for (int i = 0; i < 3; i++)
        lua_pushnumber(L, self[0][i] * x + self[1][i] * y + self[2][i] * z + self[3][i] * w);
    return 3;
}

static int transform_point(lua_State *L) {
    return transform(L, 1);
}

static int transform_direction(lua_State *L) {
    return transform(L, 0);
}

static int to_string(lua_State *L) {
    vec4 *self = check_matrix(L, 1);
    for (int row = 0; row < 4; row++) {
        char text[80];
        snprintf(text, sizeof text, "%s%g %g %g %g", row ? "\n" : "", self[0][row], self[1][row],
                 self[2][row], self[3][row]);
        lua_pushstring(L, text);
    }
    lua_concat(L, 4);
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"get", get},
    {"set", set},
    {"clone", new_copy},
    {"inverse", new_inverse},
    {"transpose", new_transpose},
    {"setIdentity", set_identity},
    {"setRotation", set_rotation},
    {"setTranslation", set_translation},
    {"setScaling", set_scaling},
    {"setAxes", set_axes},
    {"setLookAt", set_look_at},
    {"setProduct", set_product},
    {"setMatrix", set_copy},
    {"setInverse", set_inverse},
    {"setTranspose", set_transpose},
    {"rotate", apply_rotation},
    {"translate", apply_translation},
    {"scale", apply_scaling},
    {"orthonormalize", orthonormalize},
    {"getOrientation", get_orientation},
    {"transformPoint", transform_point},
    {"transformDirection", transform_direction},
    {NULL, NULL},
};

void api_open_matrix(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"identity", new_identity},
        {"rotation", new_rotation},
        {"translation", new_translation},
        {"scaling", new_scaling},
        {"fromAxes", new_axes},
        {"lookAt", new_look_at},
        {NULL, NULL},
    };
    static const luaL_Reg events[] = {
        {"__mul", new_product}, {"__tostring", to_string}, {NULL, NULL}};
    api_register(L, "matrix", functions);
    plain_register(L, &matrix_type, METHODS, events);
}

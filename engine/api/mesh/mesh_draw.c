// mesh:draw, mesh:prepare and mesh:pick, which take the same options.
#include "api/mesh/mesh_draw.h"

#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/formula/deform.h"
#include "api/formula/lighting.h"
#include "api/graphics/image.h"
#include "api/graphics/matrix.h"
#include "api/mesh/mesh.h"
#include "scene/mesh/mesh_draw.h"

#include <math.h>

enum { MAX_PIXELS_WIDE = 256, MAX_DECAL = 64 };

// clang-format off
typedef enum {
    OPTION_SHADING, OPTION_CULL, OPTION_EDGES, OPTION_VISIBILITY, OPTION_LIGHT, OPTION_AMBIENT,
    OPTION_VALUE, OPTION_TEXTURE, OPTION_PIVOT, OPTION_LINE_WIDTH, OPTION_POINT_SIZE,
    OPTION_FACE_COLOR, OPTION_LIGHTMAP, OPTION_DECAL, OPTION_AFFINE, OPTION_DEFORM
} Option;
static const char *const OPTION_NAMES[] = {
    "shading", "cull", "edges", "visibility", "light", "ambient",
    "value", "texture", "pivot", "lineWidth", "pointSize",
    "faceColor", "lightmap", "decal", "affine", "deform", NULL
};
// clang-format on

// These read the option's value from the top of the stack.

static float option_number(lua_State *L, const char *name, double low, double high) {
    double number = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || !(number >= low && number <= high))
        luaL_error(L, "%s must be a number from %f to %f", name, low, high);
    return (float)number;
}

static Color option_edges(lua_State *L) {
    if (lua_isboolean(L, -1)) return lua_toboolean(L, -1) ? COLOR_BLACK : 0;
    if (!lua_istable(L, -1)) luaL_error(L, "edges must be true, false or a colour");
    return check_color(L, lua_gettop(L));
}

static void option_light(lua_State *L, float light[3]) {
    double towards[3];
    read_numbers(L, lua_gettop(L), "light", 3, towards);
    double length = hypot(hypot(towards[0], towards[1]), towards[2]);
    for (int axis = 0; axis < 3; axis++)
        light[axis] = length > 0 ? (float)(towards[axis] / length) : 0;
}

// Copies the value to under its key, where it stays. Returns that place.
static int option_keep(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, "options");
    lua_pushvalue(L, -1);
    lua_insert(L, -3);
    return lua_gettop(L) - 2;
}

static int option_image(lua_State *L, const char *name) {
    if (!object_test(L, -1, &image_type)) luaL_error(L, "%s must be an Image", name);
    return option_keep(L);
}

static int option_function(lua_State *L, const char *name) {
    if (!lua_isfunction(L, -1)) luaL_error(L, "%s must be a function", name);
    return option_keep(L);
}

static int option_decal(lua_State *L) {
    if (lua_isboolean(L, -1)) return lua_toboolean(L, -1);
    lua_Integer layer = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    if (layer < 1 || layer > MAX_DECAL)
        luaL_error(L, "decal must be true, false or a whole number from 1 to %d", MAX_DECAL);
    return (int)layer;
}

static void read_option(lua_State *L, Option option, MeshRequest *request) {
    static const char *const shadings[] = {"flat", "smooth", "unlit", "wireframe", NULL};
    static const char *const visibilities[] = {"depth", "painter", "convex", NULL};
    const char *name = OPTION_NAMES[option];
    MeshStyle *style = &request->style;
    switch (option) {
    case OPTION_SHADING:
        style->shading = option_choice(L, name, shadings);
        request->has_shading = true;
        break;
    case OPTION_VISIBILITY: style->visibility = option_choice(L, name, visibilities); break;
    case OPTION_EDGES: style->edge_color = option_edges(L); break;
    case OPTION_LIGHT: option_light(L, style->light); break;
    case OPTION_AMBIENT: style->ambient = option_number(L, name, 0, 1); break;
    case OPTION_VALUE: style->value = option_number(L, name, -1e38, 1e38); break;
    case OPTION_LINE_WIDTH: style->line_width = option_number(L, name, 0, MAX_PIXELS_WIDE); break;
    case OPTION_POINT_SIZE: style->point_size = option_number(L, name, 0, MAX_PIXELS_WIDE); break;
    case OPTION_PIVOT: read_numbers(L, lua_gettop(L), name, 3, request->pivot); break;
    case OPTION_CULL: style->cull = option_boolean(L, name); break;
    case OPTION_AFFINE: style->affine = option_boolean(L, name); break;
    case OPTION_DECAL: style->decal = option_decal(L); break;
    case OPTION_TEXTURE: request->texture = option_image(L, name); break;
    case OPTION_LIGHTMAP: request->lightmap = option_image(L, name); break;
    case OPTION_FACE_COLOR: request->face_color = option_function(L, name); break;
    case OPTION_DEFORM: request->deform = option_function(L, name); break;
    }
}

// One pass over what the table holds, so that an option which is not given costs nothing.
void mesh_request_read(lua_State *L, int matrix, MeshRequest *request) {
    int options = matrix + 1;
    if (lua_gettop(L) == matrix && lua_istable(L, matrix)) { // options, and no matrix
        lua_pushnil(L);
        lua_insert(L, matrix);
    }
    *request = (MeshRequest){.style = MESH_STYLE_DEFAULT};
    matrix_optional(L, matrix, request->transform);
    if (lua_isnoneornil(L, options)) return;
    luaL_checktype(L, options, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, options); lua_pop(L, 1))
        read_option(L, option_key(L, OPTION_NAMES), request);
    if (request->lightmap && !request->has_shading) request->style.shading = SHADING_UNLIT;
    request->has_shading |= request->lightmap != 0;
    if (!request->deform) return;
    request->style.deform = api_push_deform(L, request->deform);
    lua_toclose(L, -1);
}

// The handle keeps the buffer, so that a steady frame allocates nothing. It is taken out, and left
// on the stack, while in use: a function that draws the same mesh gets its own.
static void *take_buffer(lua_State *L, size_t size) {
    if (lua_getiuservalue(L, 1, 1) != LUA_TUSERDATA || lua_rawlen(L, -1) < size) {
        lua_pop(L, 1);
        return api_push_scratch(L, size, 1);
    }
    lua_pushnil(L);
    lua_setiuservalue(L, 1, 1);
    return lua_touserdata(L, -1);
}

static Color ask_face_color(lua_State *L, MeshRequest *request, const Mesh *mesh,
                            const double placed[3][4], uint32_t face) {
    Color color = mesh->face_colors ? mesh->face_colors[face] : COLOR_WHITE;
    double frame[6];
    mesh_face_frame(mesh, placed, face, frame + 3, frame);
    lua_pushvalue(L, request->face_color);
    lua_pushinteger(L, ++request->faces_drawn);
    lua_call(L, 1 + push_numbers(L, frame, COUNT_OF(frame)), 4);
    pop_returned_color(L, "faceColor", &color);
    return color;
}

// `mesh` is NULL for the first argument's, which the function may release.
static const Color *ask_face_colors(lua_State *L, MeshRequest *request, Mesh *mesh,
                                    const RigPose *rig) {
    Mesh posed = mesh ? *mesh : *check_mesh(L, 1);
    double placed[3][4];
    mesh_place(&posed, request->transform, request->pivot, placed);
    size_t size = posed.face_count * sizeof(Color);
    bool moves = rig_moves(rig);
    Color *colors = take_buffer(L, size + (moves ? posed.vertex_count * sizeof(float[3]) : 0));
    if (moves) {
        posed.positions = (float(*)[3])(colors + posed.face_count);
        api_check_memory(L, mesh_pose_vertices(mesh, rig, NULL, posed.positions, NULL));
    }
    for (uint32_t face = 0; face < posed.face_count; face++)
        colors[face] = ask_face_color(L, request, mesh ? &posed : check_mesh(L, 1), placed, face);
    return colors;
}

void mesh_request_check_images(lua_State *L, const MeshRequest *request, bool has_uvs,
                               bool has_lightmap_uvs) {
    static const char message[] = "%s cannot take effect: the mesh's vertices have no %s";
    if (request->texture && !has_uvs) luaL_error(L, message, "texture", "uv");
    if (request->lightmap && !has_lightmap_uvs) luaL_error(L, message, "lightmap", "uv2");
}

static Image *check_texture(lua_State *L, int place) {
    if (!place) return NULL;
    Image *image = check_image(L, place);
    check_not_target(L, image);
    return image;
}

void mesh_request_read_options(lua_State *L, MeshRequest *request) {
    if (!lua_isnoneornil(L, 2)) luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    mesh_request_read(L, 2, request);
    request->style.texture = check_texture(L, request->texture);
    request->style.lightmap = check_texture(L, request->lightmap);
}

void mesh_request_begin(lua_State *L, MeshRequest *request) {
    api_prepare_lighting(L);
    request->style.texture = check_texture(L, request->texture);
    request->style.lightmap = check_texture(L, request->lightmap);
    request->style.tint = api_of(L)->color;
}

void mesh_request_draw(lua_State *L, MeshRequest *request, Mesh *mesh, const RigPose *rig) {
    const Color *colors = request->face_color ? ask_face_colors(L, request, mesh, rig) : NULL;
    if (colors) mesh_request_begin(L, request);
    if (!mesh) mesh = check_mesh(L, 1);
    MeshStyle style = request->style;
    if (!mesh->lightmap_uvs) style.lightmap = NULL;
    api_check_memory(L, mesh_draw(api_of(L)->renderer, mesh, rig, request->transform,
                                  request->pivot, &style, colors));
    if (colors) lua_setiuservalue(L, 1, 1);
}

static Mesh *check_mesh_for(lua_State *L, const MeshRequest *request) {
    Mesh *mesh = check_mesh(L, 1);
    mesh_request_check_images(L, request, mesh->uvs || !mesh->vertex_count,
                              mesh->lightmap_uvs || !mesh->vertex_count);
    return mesh;
}

static int prepare_mesh(lua_State *L) {
    MeshRequest request;
    mesh_request_read_options(L, &request);
    api_check_memory(L, mesh_prepare(check_mesh_for(L, &request), NULL, &request.style));
    return 0;
}

static int draw_mesh(lua_State *L) {
    MeshRequest request;
    mesh_request_read(L, 2, &request);
    check_mesh_for(L, &request);
    mesh_request_begin(L, &request);
    mesh_request_draw(L, &request, NULL, NULL);
    return 0;
}

int push_mesh_hit(lua_State *L, MeshHit hit, const double origin[3], const double direction[3]) {
    lua_pushinteger(L, hit.face + 1);
    for (int axis = 0; axis < 3; axis++)
        lua_pushnumber(L, origin[axis] + hit.distance * direction[axis]);
    return 4;
}

static int pick_mesh(lua_State *L) {
    double x = check_finite(L, 2), y = check_finite(L, 3), origin[3], direction[3], placed[3][4];
    MeshRequest request;
    mesh_request_read(L, 4, &request);
    float(*moved)[3] =
        request.deform ? api_push_scratch(L, check_mesh(L, 1)->vertex_count, sizeof *moved) : NULL;
    if (moved)
        api_check_memory(
            L, mesh_pose_vertices(check_mesh(L, 1), NULL, request.style.deform, moved, NULL));
    if (!moved) mesh_expect_pick(check_mesh(L, 1));
    Mesh posed = *check_mesh(L, 1), *mesh = &posed;
    if (moved) {
        posed.positions = moved;
        posed.tree = NULL;
    }
    View view = renderer_view(api_of(L)->renderer);
    view_ray(&view, x, y, origin, direction);
    mesh_place(mesh, request.transform, request.pivot, placed);
    bool cull = request.style.cull || request.style.visibility == VISIBILITY_CONVEX;
    MeshHit hit;
    if (!mesh_pick(mesh, placed, origin, direction, cull, &hit)) return 0;
    return push_mesh_hit(L, hit, origin, direction);
}

void api_open_mesh_draw(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"draw", draw_mesh}, {"prepare", prepare_mesh}, {"pick", pick_mesh}, {NULL, NULL}};
    object_add_methods(L, &mesh_type, methods);
}

// A model's vertices and faces: measuring them, picking them, and changing how they are shaded.
#include "scene/model/model_geometry.h"

#include "api/core/arguments.h"
#include "api/core/files.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/mesh/mesh.h"
#include "api/mesh/mesh_draw.h"
#include "api/model/model.h"

static int get_bounds(lua_State *L) {
    double low[3], high[3];
    bool only_used = !lua_isnoneornil(L, 2) && check_boolean(L, 2);
    api_check_memory(L, model_bounds(check_model(L, 1), only_used, low, high));
    push_numbers(L, low, 3);
    return 3 + push_numbers(L, high, 3);
}

static int get_sphere(lua_State *L) {
    double low[3], high[3], sphere[4] = {0};
    api_check_memory(L, model_bounds(check_model(L, 1), true, low, high));
    for (int axis = 0; axis < 3; axis++)
        sphere[axis] = (low[axis] + high[axis]) / 2;
    api_check_memory(L, model_radius(check_model(L, 1), sphere, &sphere[3]));
    return push_numbers(L, sphere, 4);
}

static int get_triangle_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)model_triangle_count(check_model(L, 1)));
    return 1;
}

static int get_counts(lua_State *L) {
    ModelCounts counts = model_count(check_model(L, 1));
    return push_integer_pair(L, (lua_Integer)counts.vertices, (lua_Integer)counts.faces);
}

typedef struct {
    ModelCorner *corners;
    uint32_t size;
} Face;

static int push_face(lua_State *L) {
    const Face *face = lua_touserdata(L, 1);
    lua_createtable(L, (int)face->size, 0);
    for (uint32_t i = 0; i < face->size; i++) {
        lua_createtable(L, 3, 1);
        for (int axis = 0; axis < 3; axis++) {
            lua_pushnumber(L, face->corners[i].position[axis]);
            lua_rawseti(L, -2, axis + 1);
        }
        lua_pushinteger(L, (lua_Integer)face->corners[i].vertex + 1);
        lua_setfield(L, -2, "vertex");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int get_corners(lua_State *L) {
    size_t number = check_index(L, 2, model_count(check_model(L, 1)).faces);
    Face face;
    face.corners = model_face(check_model(L, 1), number, &face.size);
    api_check_memory(L, face.corners);
    api_push_then_free(L, push_face, &face, face.corners);
    return 1;
}

static int pick(lua_State *L) {
    double x = check_finite(L, 2), y = check_finite(L, 3), origin[3], direction[3];
    MeshRequest request;
    mesh_request_read(L, 4, &request);
    luaL_argcheck(L, !request.deform, 5, "deform cannot take effect in picking a model");
    View view = renderer_view(api_of(L)->renderer);
    view_ray(&view, x, y, origin, direction);
    Affine placed;
    mesh_place(&(Mesh){0}, request.transform, request.pivot, placed);
    bool cull = request.style.cull || request.style.visibility == VISIBILITY_CONVEX;
    MeshHit hit;
    api_check_memory(L, model_pick(check_model(L, 1), placed, origin, direction, cull, &hit));
    return hit.face == MESH_NO_INDEX ? 0 : push_mesh_hit(L, hit, origin, direction);
}

static int has_normals(lua_State *L) {
    const ModelData *data = check_model(L, 1)->data;
    bool any = false;
    for (uint32_t i = 0; i < data->mesh_count; i++)
        any |= data->meshes[i].mesh && data->meshes[i].mesh->normals;
    lua_pushboolean(L, any);
    return 1;
}

// The nth of the model's meshes, once no queued drawing reads it; or NULL.
static Mesh *edit_mesh(lua_State *L, uint32_t nth) {
    Mesh *mesh = check_model(L, 1)->data->meshes[nth].mesh;
    api_check_memory(L, !mesh || renderer_settle(api_of(L)->renderer, mesh));
    return mesh;
}

static int smooth(lua_State *L) {
    double crease = check_crease(L, 2);
    for (uint32_t i = 0; i < check_model(L, 1)->data->mesh_count; i++) {
        Mesh *mesh = edit_mesh(L, i);
        api_check_memory(L, !mesh || mesh_smooth(mesh, crease));
    }
    return 0;
}

static int make_plain(lua_State *L) {
    for (uint32_t i = 0; i < check_model(L, 1)->data->mesh_count; i++) {
        Mesh *mesh = edit_mesh(L, i);
        api_check_memory(L, !mesh || mesh_make_plain(mesh));
    }
    return 0;
}

static const luaL_Reg METHODS[] = {
    {"getBounds", get_bounds},
    {"getSphere", get_sphere},
    {"getTriangleCount", get_triangle_count},
    {"getCounts", get_counts},
    {"getCorners", get_corners},
    {"pick", pick},
    {"hasNormals", has_normals},
    {"smooth", smooth},
    {"makePlain", make_plain},
    {NULL, NULL},
};

void api_open_model_geometry(lua_State *L) {
    object_add_methods(L, &model_type, METHODS);
}

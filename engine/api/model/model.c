// engine.model: loading, drawing and animating.
#include "api/model/model.h"

#include "api/core/arguments.h"
#include "api/core/names.h"
#include "api/core/results.h"
#include "api/mesh/mesh.h"
#include "api/mesh/mesh_draw.h"
#include "api/system/json.h"
#include "scene/mesh/mesh_draw.h"

#include <math.h>

size_t check_named(lua_State *L, int index, const void *list, size_t count, NameGetter *name_of,
                   const char *what) {
    if (lua_type(L, index) != LUA_TSTRING) {
        if (!count) luaL_error(L, "there is no %s here", what);
        return check_index(L, index, count);
    }
    Suggestion suggestion = {.typed = lua_tostring(L, index)};
    for (size_t i = 0; i < count; i++)
        if (name_of(list, i) && strcmp(name_of(list, i), suggestion.typed) == 0) return i;
    for (size_t i = 0; i < count; i++)
        if (name_of(list, i)) suggestion_consider(&suggestion, name_of(list, i));
    suggestion_raise(L, &suggestion, what);
}

int push_model_extras(lua_State *L, const char *json) {
    if (!lua_pushstring(L, json)) return 1;
    api_push_json(L, lua_tostring(L, -1), lua_rawlen(L, -1), "extras");
    return 1;
}

static int clone(lua_State *L) {
    check_model(L, 1);
    void **slot = object_push_empty(L, &model_type);
    Model *model = *slot = model_clone(check_model(L, 1));
    api_check_memory(L, model);
    object_report_size(L, model->data->node_count * sizeof(NodePose));
    return 1;
}

static void check_images(lua_State *L, const MeshRequest *request, Model *model) {
    bool has_uvs = false, has_lightmap_uvs = false, has_vertices = false;
    for (ModelPart part = {0};
         (request->texture || request->lightmap) && model_next_part(model, &part);) {
        has_uvs |= part.mesh->mesh->uvs != NULL;
        has_lightmap_uvs |= part.mesh->mesh->lightmap_uvs != NULL;
        has_vertices |= part.mesh->mesh->vertex_count > 0;
    }
    mesh_request_check_images(L, request, has_uvs || !has_vertices,
                              has_lightmap_uvs || !has_vertices);
}

static void choose_shading(MeshRequest *request, const Mesh *mesh) {
    if (!request->has_shading)
        request->style.shading = mesh->normals ? SHADING_SMOOTH : SHADING_FLAT;
}

// Hidden nodes may be shown later, and morph targets at rest may be given weight.
bool api_prepare_model(const Model *model, MeshRequest *request) {
    for (uint32_t i = 0; i < model->data->node_count; i++) {
        const ModelNode *node = &model->data->nodes[i];
        if (!node->mesh || !node->in_scene) continue;
        const Rig *rig = node->skin || node->mesh->rig.move_starts ? &node->mesh->rig : NULL;
        choose_shading(request, node->mesh->mesh);
        if (!mesh_prepare(node->mesh->mesh, rig, &request->style)) return false;
    }
    return true;
}

static int prepare(lua_State *L) {
    MeshRequest request;
    mesh_request_read_options(L, &request);
    check_images(L, &request, check_model(L, 1));
    api_check_memory(L, api_prepare_model(check_model(L, 1), &request));
    return 0;
}

static int draw(lua_State *L) {
    MeshRequest request;
    mesh_request_read(L, 2, &request);
    mesh_request_begin(L, &request);
    Model *model = request.face_color ? object_hold(L, 1, &model_type) : check_model(L, 1);
    check_images(L, &request, model);
    Affine whole;
    mesh_place(&(Mesh){0}, request.transform, request.pivot, whole);
    memset(request.pivot, 0, sizeof request.pivot);
    for (ModelPart part = {0}; model_next_part(model, &part);) {
        Mesh *mesh = part.mesh->mesh;
        affine_multiply(whole, part.matrix, request.transform);
        choose_shading(&request, mesh);
        mesh_request_draw(L, &request, mesh, &part.pose);
    }
    return 0;
}

static int get_extras(lua_State *L) {
    return push_model_extras(L, check_model(L, 1)->data->extras);
}

static const char *clip_name(const void *clips, size_t nth) {
    return ((const Clip *)clips)[nth].name;
}

static const Clip *check_clip(lua_State *L) {
    const ModelData *data = check_model(L, 1)->data;
    return &data->clips[check_named(L, 2, data->clips, data->clip_count, clip_name, "animation")];
}

static float optional_weight(lua_State *L, int index) {
    double weight = optional_number(L, index, 1);
    luaL_argcheck(L, weight >= 0 && weight <= 1, index, "a weight must be from 0 to 1");
    return (float)weight;
}

static int animate(lua_State *L) {
    const Clip *clip = check_clip(L);
    double seconds = check_finite(L, 3);
    float weight = optional_weight(L, 4);
    bool once = !lua_isnoneornil(L, 5) && check_boolean(L, 5);
    if (!once && clip->duration > 0) seconds = fmod(seconds, clip->duration);
    if (!once && seconds < 0) seconds += clip->duration;
    model_animate(check_model(L, 1), clip, CLAMP(seconds, 0, clip->duration), weight);
    return 0;
}

static int reset_pose(lua_State *L) {
    model_reset_pose(check_model(L, 1));
    return 0;
}

static int copy_pose(lua_State *L) {
    Model *model = check_model(L, 1), *other = check_model(L, 2);
    luaL_argcheck(L, other->data == model->data, 2, "one must be a clone of the other");
    model_copy_pose(model, other, optional_weight(L, 3));
    return 0;
}

static int get_animation_count(lua_State *L) {
    lua_pushinteger(L, check_model(L, 1)->data->clip_count);
    return 1;
}

static int get_animation_name(lua_State *L) {
    lua_pushstring(L, check_clip(L)->name);
    return 1;
}

static int get_animation_duration(lua_State *L) {
    lua_pushnumber(L, check_clip(L)->duration);
    return 1;
}

static const luaL_Reg METHODS[] = {
    {"clone", clone},
    {"draw", draw},
    {"prepare", prepare},
    {"getExtras", get_extras},
    {"animate", animate},
    {"resetPose", reset_pose},
    {"copyPose", copy_pose},
    {"getAnimationCount", get_animation_count},
    {"getAnimationName", get_animation_name},
    {"getAnimationDuration", get_animation_duration},
    {NULL, NULL},
};

const ObjectType model_type = {"Model", METHODS, NULL};

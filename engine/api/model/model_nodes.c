// A model's nodes: reading, moving and hiding them, and the weights of their morph targets.
#include "api/core/arguments.h"
#include "api/core/modules.h"
#include "api/core/results.h"
#include "api/graphics/matrix.h"
#include "api/graphics/quaternion.h"
#include "api/model/model.h"

#include <math.h>

static const char *node_name(const void *nodes, size_t nth) {
    return ((const ModelNode *)nodes)[nth].name;
}

static size_t check_node_index(lua_State *L) {
    const ModelData *data = check_model(L, 1)->data;
    return check_named(L, 2, data->nodes, data->node_count, node_name, "node");
}

static const ModelNode *check_node(lua_State *L) {
    return &check_model(L, 1)->data->nodes[check_node_index(L)];
}

static NodePose *check_pose(lua_State *L) {
    return &check_model(L, 1)->nodes[check_node_index(L)];
}

static NodePose *edit_pose(lua_State *L) {
    check_model(L, 1)->is_stale = true;
    return check_pose(L);
}

static int get_node_count(lua_State *L) {
    lua_pushinteger(L, check_model(L, 1)->data->node_count);
    return 1;
}

static int find_node(lua_State *L) {
    const char *name = luaL_checkstring(L, 2);
    const ModelData *data = check_model(L, 1)->data;
    for (uint32_t i = 0; i < data->node_count; i++)
        if (data->nodes[i].name && strcmp(data->nodes[i].name, name) == 0)
            return push_optional_index(L, i);
    return push_nil(L);
}

static int get_node_name(lua_State *L) {
    lua_pushstring(L, check_node(L)->name);
    return 1;
}

static int get_node_parent(lua_State *L) {
    const ModelNode *parent = check_node(L)->parent;
    return push_optional_index(L, parent ? parent - check_model(L, 1)->data->nodes : -1);
}

static int get_node_extras(lua_State *L) {
    return push_model_extras(L, check_node(L)->extras);
}

static int get_node_matrix(lua_State *L) {
    model_update(check_model(L, 1));
    return push_matrix_into(L, 3, check_pose(L)->matrix);
}

static int is_node_visible(lua_State *L) {
    model_update(check_model(L, 1));
    lua_pushboolean(L, check_pose(L)->shows);
    return 1;
}

static int set_node_visible(lua_State *L) {
    bool visible = check_boolean(L, 3);
    edit_pose(L)->hidden = !visible;
    return 0;
}

static double check_amount(lua_State *L, int index) {
    double number = check_number(L, index);
    luaL_argcheck(L, fabs(number) < 1e38, index, "must be a finite number, below 1e38");
    return number;
}

static int get_node_position(lua_State *L) {
    return push_numbers(L, check_pose(L)->placement.position, 3);
}

static int set_node_position(lua_State *L) {
    double position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = check_amount(L, 3 + axis);
    memcpy(edit_pose(L)->placement.position, position, sizeof position);
    return 0;
}

static int get_node_orientation(lua_State *L) {
    return push_angle_and_axis(L, check_pose(L)->placement.orientation);
}

static int set_node_orientation(lua_State *L) {
    float turn[4];
    check_turn(L, 3, turn);
    memcpy(edit_pose(L)->placement.orientation, turn, sizeof turn);
    return 0;
}

static int rotate_node(lua_State *L) {
    float turn[4];
    check_turn(L, 3, turn);
    placement_turn(&edit_pose(L)->placement, turn);
    return 0;
}

static int get_node_scale(lua_State *L) {
    const float *scale = check_pose(L)->placement.scale;
    return push_numbers(L, (double[]){scale[0], scale[1], scale[2]}, 3);
}

static int set_node_scale(lua_State *L) {
    float scale[3];
    for (int axis = 0; axis < 3; axis++)
        scale[axis] = (float)check_amount(L, lua_isnoneornil(L, 4) ? 3 : 3 + axis);
    memcpy(edit_pose(L)->placement.scale, scale, sizeof scale);
    return 0;
}

static const char *target_name(const void *names, size_t nth) {
    return names ? ((const char *const *)names)[nth] : NULL;
}

static size_t target_count(const ModelNode *node) {
    return node->mesh ? node->mesh->rig.target_count : 0;
}

static size_t check_target(lua_State *L, const ModelNode *node) {
    return check_named(L, 3, node->mesh ? node->mesh->target_names : NULL, target_count(node),
                       target_name, "morph target");
}

static float *check_weight(lua_State *L) {
    const ModelNode *node = check_node(L);
    return &check_model(L, 1)->weights[node->first_weight + check_target(L, node)];
}

static int get_morph_count(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)target_count(check_node(L)));
    return 1;
}

static int get_morph_name(lua_State *L) {
    const ModelNode *node = check_node(L);
    size_t target = check_target(L, node);
    lua_pushstring(L, target_name(node->mesh->target_names, target));
    return 1;
}

static int get_morph_weight(lua_State *L) {
    lua_pushnumber(L, *check_weight(L));
    return 1;
}

static int set_morph_weight(lua_State *L) {
    float weight = (float)check_amount(L, 4);
    *check_weight(L) = weight;
    return 0;
}

static const luaL_Reg METHODS[] = {
    {"getNodeCount", get_node_count},
    {"findNode", find_node},
    {"getNodeName", get_node_name},
    {"getNodeParent", get_node_parent},
    {"getNodeExtras", get_node_extras},
    {"getNodeMatrix", get_node_matrix},
    {"isNodeVisible", is_node_visible},
    {"setNodeVisible", set_node_visible},
    {"getNodePosition", get_node_position},
    {"setNodePosition", set_node_position},
    {"getNodeOrientation", get_node_orientation},
    {"setNodeOrientation", set_node_orientation},
    {"rotateNode", rotate_node},
    {"getNodeScale", get_node_scale},
    {"setNodeScale", set_node_scale},
    {"getMorphCount", get_morph_count},
    {"getMorphName", get_morph_name},
    {"getMorphWeight", get_morph_weight},
    {"setMorphWeight", set_morph_weight},
    {NULL, NULL},
};

void api_open_model_nodes(lua_State *L) {
    object_add_methods(L, &model_type, METHODS);
}

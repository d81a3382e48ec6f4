// A glTF's nodes, its default scene, and the meshes and skins that the scene uses.
#include "formats/gltf/gltf_parts.h"

// glTF's matrices go by columns.
static void read_placement(Gltf *gltf, const Json *json, ModelNode *node) {
    double columns[16], turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (gltf_numbers(gltf, json, "matrix", 16, columns) &&
        (node->matrix = gltf_take(gltf, 1, sizeof *node->matrix))) {
        for (int i = 0; i < 12; i++)
            (*node->matrix)[i / 4][i % 4] = columns[i % 4 * 4 + i / 4];
        node->rest = placement_from_matrix(*node->matrix);
        return;
    }
    gltf_numbers(gltf, json, "translation", 3, node->rest.position);
    gltf_numbers(gltf, json, "rotation", 4, turn);
    gltf_numbers(gltf, json, "scale", 3, scale);
    for (int i = 0; i < 4; i++)
        node->rest.orientation[i] = (float)turn[i];
    for (int i = 0; i < 3; i++)
        node->rest.scale[i] = (float)scale[i];
    turn_normalize(node->rest.orientation);
}

static void read_node(Gltf *gltf, const Json *list, uint32_t index) {
    const Json *json = &list->items[index], *children = gltf_list(gltf, json, "children");
    ModelNode *nodes = gltf->data->nodes, *node = &nodes[index];
    node->name = gltf_copy_string(gltf, json_member(json, "name"));
    node->extras = gltf_copy_extras(gltf, json);
    node->hidden =
        !gltf_flag(gltf, gltf_extension(gltf, json, "KHR_node_visibility"), "visible", true);
    read_placement(gltf, json, node);
    for (uint32_t i = 0, child; i < children->count; i++) {
        if (!gltf_item(gltf, &children->items[i], list, &child)) return;
        if (nodes[child].parent && nodes[child].parent != node)
            gltf_fail(gltf, &children->items[i], "node %u has a parent already", child);
        nodes[child].parent = node;
    }
}

// From each node up to one that is in order already, and then those in reverse.
static void order_nodes(Gltf *gltf, const Json *list) {
    ModelData *data = gltf->data;
    uint32_t *walks = gltf_keep(gltf, memory_allocate_zeroed(list->count, sizeof *walks)), done = 0;
    for (uint32_t start = 0; walks && start < list->count; start++) {
        uint32_t *first = data->order + done;
        const ModelNode *node = &data->nodes[start];
        for (; node && !walks[node - data->nodes]; node = node->parent) {
            walks[node - data->nodes] = start + 1;
            data->order[done++] = (uint32_t)(node - data->nodes);
        }
        if (node && walks[node - data->nodes] == start + 1) {
            gltf_fail(gltf, &list->items[node - data->nodes], "is among its own ancestors");
            return;
        }
        for (uint32_t *end = data->order + done; end - first > 1; first++) {
            uint32_t last = *--end;
            *end = *first;
            *first = last;
        }
    }
}

// A file with no scene shows all its nodes.
static void read_scene(Gltf *gltf, const Json *list) {
    ModelData *data = gltf->data;
    const Json *scenes = gltf_list(gltf, gltf->root, "scenes");
    const Json *scene =
        scenes->count ? gltf_follow(gltf, gltf->root, "scene", "scenes", NULL) : NULL;
    if (!scene && scenes->count) scene = scenes->items;
    const Json *roots = gltf_list(gltf, scene, "nodes");
    for (uint32_t i = 0, root; i < roots->count; i++)
        if (gltf_item(gltf, &roots->items[i], list, &root)) data->nodes[root].in_scene = true;
    for (uint32_t i = 0; i < list->count && !gltf->failed; i++) {
        ModelNode *node = &data->nodes[data->order[i]];
        node->in_scene |= !scene || (node->parent && node->parent->in_scene);
        // Some exporters put the scene's roots under a node that is not in it.
        if (node->in_scene && node->parent && !node->parent->in_scene) node->parent = NULL;
    }
    data->extras = gltf_copy_extras(gltf, scene);
    if (!data->extras) data->extras = gltf_copy_extras(gltf, gltf->root);
}

// All of an accessor's numbers, until the reading ends. NULL on failure.
static const float *read_all(Gltf *gltf, const Accessor *accessor, size_t count) {
    float *floats = gltf_keep(gltf, memory_allocate(count, accessor->width * sizeof *floats));
    if (floats) gltf_read_floats(gltf, accessor, NULL, count, floats);
    return gltf->failed ? NULL : floats;
}

static void read_skin(Gltf *gltf, const Json *json, Skin *skin) {
    const Json *joints = gltf_list(gltf, json, "joints"),
               *nodes = gltf_list(gltf, gltf->root, "nodes");
    Accessor binds;
    bool has_binds = gltf_accessor(gltf, json, "inverseBindMatrices", 16, 16, &binds);
    if (!joints->count) gltf_fail(gltf, json, "has no joints");
    if (has_binds && binds.count < joints->count)
        gltf_fail(gltf, json, "has %u matrices for %u joints", binds.count, joints->count);
    const float *columns =
        has_binds && !gltf->failed ? read_all(gltf, &binds, joints->count) : NULL;
    skin->nodes = gltf_take(gltf, joints->count, sizeof *skin->nodes);
    skin->inverse_binds = gltf_take(gltf, joints->count, sizeof *skin->inverse_binds);
    if (gltf->failed) return;
    skin->joint_count = joints->count;
    skin->first_joint = gltf->data->joint_count;
    gltf->data->joint_count += joints->count;
    for (size_t joint = 0; joint < joints->count; joint++) {
        gltf_item(gltf, &joints->items[joint], nodes, &skin->nodes[joint]);
        for (int i = 0; i < 12; i++)
            skin->inverse_binds[joint][i / 4][i % 4] =
                columns ? columns[16 * joint + i % 4 * 4 + i / 4] : (float)(i / 4 == i % 4);
    }
}

static void read_instances(Gltf *gltf, const Json *json, ModelNode *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const Json *attributes = gltf_field(gltf, gltf_extension(gltf, json, "EXT_mesh_gpu_instancing"),
                                        "attributes", JSON_OBJECT);
    const float *values[3] = {0};
    for (int i = 0; i < 3; i++) {
        Accessor accessor;
        uint32_t width = i == 1 ? 4 : 3;
        if (!gltf_accessor(gltf, attributes, names[i], width, width, &accessor)) continue;
        if ((values[0] || values[1]) && accessor.count != node->instance_count)
            gltf_fail(gltf, attributes, "they differ in count");
        values[i] = read_all(gltf, &accessor, node->instance_count = accessor.count);
    }
    if (values[0] || values[1] || values[2])
        node->instances = gltf_take(gltf, node->instance_count, sizeof *node->instances);
    for (size_t i = 0; node->instances && i < node->instance_count; i++) {
        Placement placement = PLACEMENT_IDENTITY;
        for (int axis = 0; values[0] && axis < 3; axis++)
            placement.position[axis] = values[0][3 * i + axis];
        if (values[1]) memcpy(placement.orientation, values[1] + 4 * i, sizeof(float[4]));
        if (values[2]) memcpy(placement.scale, values[2] + 3 * i, sizeof(float[3]));
        turn_normalize(placement.orientation);
        placement_to_matrix(&placement, node->instances[i]);
    }
}

// Gives what it costs to draw, in the units of MODEL_MAX_PLACED.
static uint64_t attach_mesh(Gltf *gltf, const Json *json, ModelNode *node) {
    enum { COST_OF_A_PRIMITIVE = 256 };
    ModelData *data = gltf->data;
    uint32_t index;
    const Json *part = gltf_follow(gltf, json, "mesh", "meshes", &index);
    if (!part) return 0;
    uint64_t primitives = gltf_list(gltf, part, "primitives")->count;
    ModelMesh *mesh = &data->meshes[index];
    if (!mesh->mesh) gltf_read_mesh(gltf, part, mesh);
    if (!gltf_spend(gltf, json, mesh->rig.target_count)) return 0;
    node->mesh = mesh;
    node->first_weight = data->weight_count;
    data->weight_count += mesh->rig.target_count;
    if (mesh->rig.influences && (part = gltf_follow(gltf, json, "skin", "skins", &index))) {
        node->skin = &data->skins[index];
        if (!node->skin->joint_count) read_skin(gltf, part, &data->skins[index]);
        if (mesh->rig.joint_count > node->skin->joint_count)
            gltf_fail(gltf, json, "its mesh uses joint %u, but its skin has %u",
                      mesh->rig.joint_count - 1, node->skin->joint_count);
    }
    read_instances(gltf, json, node);
    uint64_t cost = MAX(primitives, 1) * COST_OF_A_PRIMITIVE + mesh->mesh->vertex_count +
                    mesh->rig.joint_count + mesh->mesh->face_starts[mesh->mesh->face_count] +
                    mesh->rig.target_count + mesh->rig.moves.count / 16;
    return MIN(cost, UINT32_MAX) * (node->instances ? node->instance_count : 1);
}

static void read_weights(Gltf *gltf, const Json *json, const ModelNode *node) {
    const Json *weights = gltf_list(gltf, json, "weights");
    if (!weights->count)
        weights = gltf_list(gltf, gltf_follow(gltf, json, "mesh", "meshes", NULL), "weights");
    for (uint32_t i = 0; i < MIN(weights->count, node->mesh->rig.target_count); i++) {
        if (weights->items[i].kind != JSON_NUMBER)
            gltf_fail(gltf, &weights->items[i], "must be a number");
        else
            gltf->data->weights[node->first_weight + i] =
                mesh_vector_part(json_number(&weights->items[i]));
    }
}

void gltf_read_nodes(Gltf *gltf) {
    ModelData *data = gltf->data;
    const Json *list = gltf_list(gltf, gltf->root, "nodes");
    uint32_t meshes = gltf_list(gltf, gltf->root, "meshes")->count;
    uint32_t skins = gltf_list(gltf, gltf->root, "skins")->count;
    data->nodes = gltf_take(gltf, list->count, sizeof *data->nodes);
    data->order = gltf_take(gltf, list->count, sizeof *data->order);
    data->meshes = gltf_take(gltf, meshes, sizeof *data->meshes);
    data->skins = gltf_take(gltf, skins, sizeof *data->skins);
    if (gltf->failed) return;
    data->node_count = list->count;
    data->mesh_count = meshes;
    data->skin_count = skins;
    for (uint32_t i = 0; i < list->count && !gltf->failed; i++)
        read_node(gltf, list, i);
    order_nodes(gltf, list);
    read_scene(gltf, list);
    uint64_t placed = 0;
    for (uint32_t i = 0; i < list->count && !gltf->failed; i++) {
        if (data->nodes[i].in_scene) placed += attach_mesh(gltf, &list->items[i], &data->nodes[i]);
        if (placed > MODEL_MAX_PLACED)
            gltf_fail(gltf, &list->items[i], "a scene is limited to %d vertices and corners",
                      MODEL_MAX_PLACED);
    }
    data->weights = gltf_take(gltf, data->weight_count, sizeof *data->weights);
    for (uint32_t i = 0; i < list->count && !gltf->failed; i++)
        if (data->nodes[i].mesh) read_weights(gltf, &list->items[i], &data->nodes[i]);
}

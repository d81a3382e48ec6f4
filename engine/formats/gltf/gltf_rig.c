// The joints, weights and morph targets of a glTF mesh's vertices.
#include "formats/gltf/gltf_parts.h"

enum { SET_SIZE = 4, MOST_SETS = 4 };

static const char *const JOINTS[MOST_SETS] = {"JOINTS_0", "JOINTS_1", "JOINTS_2", "JOINTS_3"};
static const char *const WEIGHTS[MOST_SETS] = {"WEIGHTS_0", "WEIGHTS_1", "WEIGHTS_2", "WEIGHTS_3"};

// Where Blender and three.js keep them.
static void read_target_names(Gltf *gltf, const Json *json, ModelMesh *mesh) {
    const Json *names = json_member(json_member(json, "extras"), "targetNames");
    if (!names || names->kind != JSON_ARRAY) return;
    mesh->target_names = gltf_take(gltf, mesh->rig.target_count, sizeof *mesh->target_names);
    for (uint32_t i = 0; mesh->target_names && i < MIN(names->count, mesh->rig.target_count); i++)
        mesh->target_names[i] = gltf_copy_string(gltf, &names->items[i]);
}

void gltf_begin_rig(Gltf *gltf, const Json *json, size_t vertex_count, ModelMesh *mesh) {
    const Json *primitives = gltf_list(gltf, json, "primitives");
    Rig *rig = &mesh->rig;
    uint32_t sets = 0;
    for (uint32_t i = 0; i < primitives->count; i++) {
        const Json *primitive = &primitives->items[i];
        const Json *attributes = gltf_field(gltf, primitive, "attributes", JSON_OBJECT);
        while (sets < MOST_SETS && json_member(attributes, JOINTS[sets]))
            sets++;
        if (json_member(attributes, "JOINTS_4"))
            gltf_fail(gltf, attributes, "a vertex is limited to %d joints", MOST_SETS * SET_SIZE);
        rig->target_count = MAX(rig->target_count, gltf_list(gltf, primitive, "targets")->count);
    }
    read_target_names(gltf, json, mesh);
    if (!sets || !vertex_count || gltf->failed) return;
    rig->influence_count = sets * SET_SIZE;
    rig->influences =
        memory_allocate_zeroed(vertex_count, rig->influence_count * sizeof(Influence));
    if (!rig->influences) gltf_out_of_memory(gltf);
}

// A vertex with no weight at all follows its first joint.
static void balance(Influence *influences, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += influences[i].weight;
    for (uint32_t i = 0; i < count; i++)
        influences[i].weight = sum > 0 ? influences[i].weight / sum : (float)(i == 0);
}

static void add_influences(Gltf *gltf, const PrimitiveVertices *vertices, Rig *rig, float *room) {
    Influence *influences = rig->influences + (size_t)vertices->first * rig->influence_count;
    size_t count = (size_t)vertices->count * SET_SIZE;
    float *joints = room, *weights = room + count;
    for (size_t set = 0; set < rig->influence_count / SET_SIZE; set++) {
        if (!gltf_attribute(gltf, vertices, vertices->attributes, JOINTS[set], 4, 4, joints) ||
            !gltf_attribute(gltf, vertices, vertices->attributes, WEIGHTS[set], 4, 4, weights))
            break;
        for (size_t i = 0; i < count; i++)
            influences[i / SET_SIZE * rig->influence_count + set * SET_SIZE + i % SET_SIZE] =
                (Influence){(uint32_t)CLAMP(joints[i], 0, UINT16_MAX), MAX(weights[i], 0)};
    }
    for (size_t i = 0; i < vertices->count; i++)
        balance(influences + i * rig->influence_count, rig->influence_count);
}

// Only the vertices that it moves are kept.
static void add_target(Gltf *gltf, const PrimitiveVertices *vertices, const Json *json,
                       uint32_t target, Rig *rig, float *room) {
    float(*positions)[3] = (float(*)[3])room, (*normals)[3] = positions + vertices->count;
    bool moves = gltf_attribute(gltf, vertices, json, "POSITION", 3, 3, (float *)positions);
    bool turns = gltf_attribute(gltf, vertices, json, "NORMAL", 3, 3, (float *)normals);
    for (uint32_t i = 0; (moves || turns) && i < vertices->count && !gltf->failed; i++) {
        MorphMove move = {.vertex = vertices->first + i, .target = target};
        bool any = false;
        for (int axis = 0; axis < 3; axis++) {
            if (moves) move.position[axis] = positions[i][axis];
            if (turns) move.normal[axis] = normals[i][axis];
            any |= move.position[axis] != 0 || move.normal[axis] != 0;
        }
        if (any && (rig->moves.count == INT32_MAX || !array_push(&rig->moves, move)))
            gltf_out_of_memory(gltf);
    }
}

void gltf_add_to_rig(Gltf *gltf, const PrimitiveVertices *vertices, Rig *rig) {
    const Json *targets = gltf_list(gltf, vertices->json, "targets");
    if (gltf->failed || (!rig->influences && !targets->count)) return;
    float *room = memory_allocate(vertices->count, sizeof(float[2 * SET_SIZE]));
    if (!room) {
        gltf_out_of_memory(gltf);
        return;
    }
    if (rig->influences) add_influences(gltf, vertices, rig, room);
    for (uint32_t i = 0; i < targets->count; i++)
        add_target(gltf, vertices, &targets->items[i], i, rig, room);
    memory_free(room);
}

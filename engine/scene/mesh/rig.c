#include "scene/mesh/rig.h"

#include <math.h>
#include <string.h>

static const Box NO_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static bool box_joints(Rig *rig, const Mesh *mesh) {
    size_t count = (size_t)mesh->vertex_count * rig->influence_count;
    for (size_t i = 0; i < count; i++)
        if (rig->influences[i].weight > 0)
            rig->joint_count = MAX(rig->joint_count, rig->influences[i].joint + 1);
    rig->joint_boxes = memory_allocate(rig->joint_count, sizeof *rig->joint_boxes);
    if (!rig->joint_boxes) return false;
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        rig->joint_boxes[joint] = NO_BOX;
    for (size_t i = 0; i < count; i++) {
        if (!(rig->influences[i].weight > 0)) continue;
        Box *box = &rig->joint_boxes[rig->influences[i].joint];
        const float *position = mesh->positions[i / rig->influence_count];
        for (int axis = 0; axis < 3; axis++) {
            box->low[axis] = MIN(position[axis], box->low[axis]);
            box->high[axis] = MAX(position[axis], box->high[axis]);
        }
    }
    return true;
}

// A counting sort by vertex.
static bool sort_moves(Rig *rig, const Mesh *mesh) {
    uint32_t *starts = rig->move_starts =
        memory_allocate_zeroed((size_t)mesh->vertex_count + 2, sizeof *starts);
    rig->target_reach = memory_allocate_zeroed(rig->target_count, sizeof *rig->target_reach);
    MorphMove *sorted =
        starts && rig->target_reach ? memory_allocate(rig->moves.count, sizeof *sorted) : NULL;
    if (!sorted) return false;
    for (size_t i = 0; i < rig->moves.count; i++)
        starts[rig->moves.items[i].vertex + 2]++;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        starts[vertex + 2] += starts[vertex + 1];
    for (size_t i = 0; i < rig->moves.count; i++) {
        const MorphMove *move = &rig->moves.items[i];
        sorted[starts[move->vertex + 1]++] = *move;
        float *reach = rig->target_reach[move->target];
        for (int axis = 0; axis < 3; axis++)
            reach[axis] = MAX(fabsf(move->position[axis]), reach[axis]);
    }
    memory_free(rig->moves.items);
    rig->moves.items = sorted;
    rig->moves.capacity = rig->moves.count;
    return true;
}

bool rig_finish(Rig *rig, const Mesh *mesh) {
    return (!rig->influences || box_joints(rig, mesh)) &&
           (!rig->moves.count || sort_moves(rig, mesh));
}

void rig_free(Rig *rig) {
    memory_free(rig->influences);
    array_free(&rig->moves);
    memory_free(rig->move_starts);
    memory_free(rig->joint_boxes);
    memory_free(rig->target_reach);
}

bool rig_moves(const RigPose *pose) {
    if (!pose || !pose->rig) return false;
    for (uint32_t i = 0; pose->rig->move_starts && i < pose->rig->target_count; i++)
        if (pose->weights[i] != 0) return true;
    return pose->joints;
}

// A skinned vertex lies between the places where each of its joints alone would put it.
static Box box_round_joints(const RigPose *pose, const float reach[3]) {
    Box whole = NO_BOX;
    for (uint32_t joint = 0; joint < pose->rig->joint_count; joint++) {
        const Box *box = &pose->rig->joint_boxes[joint];
        if (box->low[0] > box->high[0]) continue;
        for (int row = 0; row < 3; row++) {
            const float *matrix = pose->joints[joint][row];
            float middle = matrix[3], extent = 0;
            for (int axis = 0; axis < 3; axis++) {
                middle += matrix[axis] * (box->low[axis] / 2 + box->high[axis] / 2);
                extent +=
                    fabsf(matrix[axis]) * (box->high[axis] / 2 - box->low[axis] / 2 + reach[axis]);
            }
            extent += (extent + fabsf(middle)) * 1e-5F; // for rounding
            whole.low[row] = MIN(middle - extent, whole.low[row]);
            whole.high[row] = MAX(middle + extent, whole.high[row]);
        }
    }
    return whole;
}

void rig_bound(const RigPose *pose, float center[3], float extent[3]) {
    const Rig *rig = pose->rig;
    float reach[3] = {0};
    for (uint32_t i = 0; rig->move_starts && i < rig->target_count; i++)
        for (int axis = 0; axis < 3; axis++)
            reach[axis] += fabsf(pose->weights[i]) * rig->target_reach[i][axis];
    for (int axis = 0; axis < 3; axis++)
        extent[axis] += reach[axis];
    if (!pose->joints) return;
    Box box = box_round_joints(pose, reach);
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = box.low[axis] / 2 + box.high[axis] / 2;
        extent[axis] = box.high[axis] / 2 - box.low[axis] / 2;
    }
}

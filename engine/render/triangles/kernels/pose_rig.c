// Morphs and skins a pose. A joint's matrix is the same in every lane, so nothing is gathered.
#include "render/triangles/kernels/pose.h"

INLINE void morph(const ShapeRig *rig, const RigBlock *block, const float *weights, size_t lane,
                  vfloat position[3], vfloat normal[3]) {
    for (uint32_t i = block[0].first_morph; i < block[1].first_morph; i++) {
        const MorphTerm *term = &rig->morph[i];
        float weight = weights[term->target];
        if (weight == 0) continue;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            position[axis] += weight * load_float(term->moves[axis] + lane);
            normal[axis] += weight * load_float(term->moves[3 + axis] + lane);
        }
    }
}

INLINE void skin(const ShapeRig *rig, const RigBlock *block, const float (*joints)[3][4],
                 size_t lane, vfloat position[3], vfloat normal[3]) {
    vfloat matrix[3][4], moved[2][3];
    const SkinTerm *term = rig->skin + block[0].first_skin, *end = rig->skin + block[1].first_skin;
#pragma GCC unroll 12
    for (int i = 0; i < 12; i++)
        matrix[i / 4][i % 4] = load_float(term->weights + lane) * joints[term->joint][i / 4][i % 4];
    for (term++; term < end; term++) {
        vfloat weight = load_float(term->weights + lane);
#pragma GCC unroll 12
        for (int i = 0; i < 12; i++)
            matrix[i / 4][i % 4] += weight * joints[term->joint][i / 4][i % 4];
    }
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        moved[0][row] = dot_vectors(matrix[row], position) + matrix[row][3];
        moved[1][row] = dot_vectors(matrix[row], normal);
    }
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = moved[0][axis];
        normal[axis] = moved[1][axis];
    }
}

INLINE void move_vertices(const ShapeCommand *command, size_t first, size_t end, bool normals) {
    const ShapeRig rig = command->shape->rig;
    const Rigging rigging = *command->rigging;
    const float(*rest)[4] = command->pose->vertices;
    for (size_t i = first; i < end; i += LANES) {
        const RigBlock *block = &rig.blocks[i / MAX_LANES];
        vfloat values[4], normal[3];
        load_vertices(rest + i, values);
        vint has_normal = (vint)values[3] != 0;
        unpack_normals((vuint)values[3], normal);
        morph(&rig, block, rigging.weights, i % MAX_LANES, values, normal);
        if (rigging.joints) skin(&rig, block, rigging.joints, i % MAX_LANES, values, normal);
        if (normals) values[3] = (vfloat)(pack_normals(normal) & (vuint)has_normal);
        drop_unusable(values);
        store_fours(rigging.result.vertices[i], values);
    }
}

void KERNEL(rig_vertices)(const ShapeCommand *command, size_t first, size_t end) {
    if (command->style.shading == SHADING_SMOOTH || command->deforming)
        move_vertices(command, first, end, true);
    else
        move_vertices(command, first, end, false);
}

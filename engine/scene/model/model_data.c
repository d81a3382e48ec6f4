#include "scene/model/model_data.h"

#include "base/cglm.h"

static void destroy(void *object) {
    ModelData *data = object;
    for (uint32_t i = 0; i < data->mesh_count; i++) {
        shared_release(data->meshes[i].mesh);
        rig_free(&data->meshes[i].rig);
    }
    arena_free(&data->arena);
    memory_free(data);
}

ModelData *model_data_create(void) {
    ModelData *data = memory_allocate(1, sizeof *data);
    if (data) *data = (ModelData){.shared = SHARED(destroy)};
    return data;
}

void *model_data_take(ModelData *data, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) return NULL;
    void *block = arena_take(&data->arena, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

static size_t count_triangles(const Mesh *mesh) {
    size_t count = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        count += MAX(mesh_face_size(mesh, face), 2) - 2;
    return count;
}

ModelData *model_data_from_mesh(Mesh *mesh) {
    ModelData *data = model_data_create();
    if (data && (data->nodes = model_data_take(data, 1, sizeof *data->nodes)) &&
        (data->order = model_data_take(data, 1, sizeof *data->order)) &&
        (data->meshes = model_data_take(data, 1, sizeof *data->meshes))) {
        data->node_count = data->mesh_count = 1;
        *data->meshes = (ModelMesh){.mesh = mesh, .triangle_count = count_triangles(mesh)};
        *data->nodes =
            (ModelNode){.rest = PLACEMENT_IDENTITY, .mesh = data->meshes, .in_scene = true};
        return data;
    }
    shared_release(mesh);
    shared_release(data);
    return NULL;
}

size_t model_data_size_in_bytes(const ModelData *data) {
    size_t size = data->arena.used;
    for (uint32_t i = 0; i < data->mesh_count; i++)
        if (data->meshes[i].mesh) size += mesh_size_in_bytes(data->meshes[i].mesh);
    return size;
}

void placement_turn(Placement *placement, float turn[4]) {
    versor turned;
    glm_quat_mul(placement->orientation, turn, turned);
    glm_quat_normalize_to(turned, placement->orientation);
}

void placement_to_matrix(const Placement *placement, Affine matrix) {
    const float *turn = placement->orientation, *scale = placement->scale;
    double x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    const double turned[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
        {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
        {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}};
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
#pragma GCC unroll 3
        for (int column = 0; column < 3; column++)
            matrix[row][column] = turned[row][column] * scale[column];
        matrix[row][3] = placement->position[row];
    }
}

Placement placement_from_matrix(const Affine matrix) {
    Placement placement;
    mat3 axes;
    for (int i = 0; i < 3; i++) {
        double length = hypot(hypot(matrix[0][i], matrix[1][i]), matrix[2][i]);
        if (i == 0 && affine_mirrors(matrix)) length = -length;
        for (int row = 0; row < 3; row++)
            axes[i][row] = (float)(length != 0 ? matrix[row][i] / length : row == i);
        placement.position[i] = matrix[i][3];
        placement.scale[i] = mesh_vector_part(length);
    }
    glm_mat3_quat(axes, placement.orientation);
    turn_normalize(placement.orientation);
    return placement;
}

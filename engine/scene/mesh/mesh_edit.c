#include "scene/mesh/mesh_edit.h"

#include "base/pool.h"
#include "render/triangles/shape_command.h"
#include "scene/mesh/face_geometry.h"
#include "scene/mesh/mesh_shape.h"
#include "scene/mesh/shape_parts.h"

#include <string.h>

enum { FEW_MOVES = 256, CLUSTERS_PER_JOB = 8 * MAX_LANES };

typedef struct MeshMotion {
    Shared shared;
    Pose *pose;
    bool has_moved;        // since the layout
    bool pose_has_normals; // that are up to date

    // Since the pose was made. Past a few, all are taken to have moved.
    uint32_t moved[FEW_MOVES];
    size_t move_count;

    uint32_t *normals; // packed, by vertex, if the mesh has none of its own; NULL until needed
    VertexFaces around;
} MeshMotion;

static void destroy_motion(void *object) {
    MeshMotion *motion = object;
    shared_release(motion->pose);
    memory_free(motion->normals);
    vertex_faces_free(&motion->around);
    memory_free(motion);
}

// The first change after a draw has the mesh laid out once more, with indices.
static bool keeps_shape(Mesh *mesh) {
    if (mesh->shape && !mesh->shape->vertices.starts) {
        mesh->changes = true;
        mesh_forget_shape(mesh);
    }
    return mesh->shape;
}

void mesh_move_vertex(Mesh *mesh, uint32_t vertex, const float position[3]) {
    memcpy(mesh->positions[vertex], position, sizeof *mesh->positions);
    if (mesh->picks) mesh_forget_tree(mesh);
    if (!keeps_shape(mesh)) return;
    MeshMotion *motion = mesh->motion;
    motion->has_moved = true;
    if (motion->move_count < FEW_MOVES) motion->moved[motion->move_count] = vertex;
    motion->move_count++;
}

void mesh_colors_changed(Mesh *mesh) {
    mesh->colors_are_stale = true;
    if (mesh->vertex_colors) keeps_shape(mesh);
}

// Any way of cutting a convex face into triangles is right, so only another has to be cut again.
static bool cuts_still_hold(const Mesh *mesh, bool few) {
    const MeshMotion *motion = mesh->motion;
    const VertexFaces *around = &motion->around;
    for (uint32_t face = 0; !few && face < mesh->face_count; face++)
        if (!face_is_convex(mesh, face)) return false;
    for (size_t i = 0; few && i < motion->move_count; i++)
        for (uint32_t j = around->starts[motion->moved[i]];
             j < around->starts[motion->moved[i] + 1]; j++)
            if (!face_is_convex(mesh, around->faces[j])) return false;
    return true;
}

static void renew_normals_round(const Mesh *mesh, uint32_t moved) {
    const VertexFaces *around = &mesh->motion->around;
    for (uint32_t i = around->starts[moved]; i < around->starts[moved + 1]; i++) {
        const uint32_t *starts = mesh->face_starts + around->faces[i];
        for (uint32_t corner = starts[0]; corner < starts[1]; corner++) {
            float normal[3];
            vertex_normal(mesh, around, mesh->corners[corner], normal);
            mesh->motion->normals[mesh->corners[corner]] = pack_normal(normal);
        }
    }
}

// Catches up with the moves, and drops the shape if it no longer fits.
static bool follow_moves(Mesh *mesh) {
    MeshMotion *motion = mesh->motion;
    bool few = motion->move_count <= FEW_MOVES;
    if (few && (mesh->shape->polygonal || motion->normals) && !motion->around.starts &&
        !vertex_faces_make(&motion->around, mesh))
        return false;
    few = few && motion->around.is_sparse;
    if (mesh->shape->polygonal && !cuts_still_hold(mesh, few)) {
        mesh_forget_shape(mesh);
        return true;
    }
    for (size_t i = 0; few && motion->normals && i < motion->move_count; i++)
        renew_normals_round(mesh, motion->moved[i]);
    if (few) return true;
    memory_free(motion->normals);
    motion->normals = NULL;
    return true;
}

static bool find_normals(Mesh *mesh) {
    float(*normals)[3] = mesh_vertex_normals(mesh);
    uint32_t *packed = normals ? memory_allocate(mesh->vertex_count, sizeof *packed) : NULL;
    for (uint32_t i = 0; packed && i < mesh->vertex_count; i++)
        packed[i] = pack_normal(normals[i]);
    memory_free(normals);
    mesh->motion->normals = packed;
    return packed;
}

static void fill_pose(void *context, size_t job, int worker) {
    (void)worker;
    const Mesh *mesh = context;
    const Shape *shape = mesh->shape;
    const uint32_t *normals = mesh->motion->normals;
    Pose *pose = mesh->motion->pose;
    size_t first = job * CLUSTERS_PER_JOB,
           end = MIN(first + CLUSTERS_PER_JOB, shape->cluster_count);
    for (size_t i = shape->vertices.starts[first]; i < shape->vertices.starts[end]; i++) {
        const struct ShapeVertex *vertex = &shape->vertices.items[i];
        bool real = vertex->source != MESH_NO_INDEX;
        memcpy(pose->vertices[i], real ? mesh->positions[vertex->source] : vertex->position,
               sizeof vertex->position);
        memcpy(pose->vertices[i] + 3, real && normals ? &normals[vertex->source] : &vertex->normal,
               sizeof *normals);
    }
    KERNEL_FOR_CPU(pose_measure)(shape, pose, first, end);
}

// One block holds it all.
static Pose *create_pose(const Shape *shape) {
    size_t header = divide_up(sizeof(Pose), 64) * 64;
    Pose *pose = memory_allocate_aligned(header + pose_size(shape), 1);
    if (!pose) return NULL;
    *pose = pose_within(shape, (char *)pose + header);
    pose->shared = SHARED(memory_free);
    return pose;
}

static bool update_pose(Mesh *mesh, bool wants_normals) {
    MeshMotion *motion = mesh->motion;
    bool works_out_normals = motion->has_moved && !mesh->normals;
    if (motion->pose && !motion->move_count && (motion->pose_has_normals || !wants_normals))
        return true;
    if (wants_normals && works_out_normals && !motion->normals && !find_normals(mesh)) return false;
    if (!motion->pose || motion->pose->shared.references > 1) {
        shared_release(motion->pose);
        motion->pose = create_pose(mesh->shape);
        if (!motion->pose) return false;
    }
    pool_run(divide_up(mesh->shape->cluster_count, CLUSTERS_PER_JOB), fill_pose, mesh);
    motion->pose_has_normals = !works_out_normals || motion->normals;
    motion->move_count = 0;
    return true;
}

static bool update_shape(Mesh *mesh, MeshNeeds needs) {
    const Shape *shape = mesh->shape;
    if (shape && (!needs.smooth || shape->corner_normals) &&
        (!needs.posed || shape->vertices.starts))
        return true;
    mesh->changes |= needs.posed;
    if (!mesh_lay_out(mesh, needs.smooth, mesh->changes)) return false;
    if (!mesh->changes) return true;
    mesh->motion = memory_allocate_zeroed(1, sizeof *mesh->motion);
    if (mesh->motion)
        mesh->motion->shared = SHARED(destroy_motion);
    else
        mesh_forget_shape(mesh);
    return mesh->motion;
}

bool mesh_update(Mesh *mesh, MeshNeeds needs, Pose **pose) {
    *pose = NULL;
    if ((mesh->motion && mesh->motion->move_count && !follow_moves(mesh)) ||
        !update_shape(mesh, needs) || (mesh->colors_are_stale && !shape_color(mesh, NULL)) ||
        (needs.textured && !shape_find_cells(mesh->shape, mesh)))
        return false;
    if (!mesh->motion || !(needs.posed || mesh->motion->has_moved)) return true;
    if (!update_pose(mesh, needs.normals)) return false;
    *pose = mesh->motion->pose;
    return true;
}

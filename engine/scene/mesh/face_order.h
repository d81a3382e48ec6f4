// Sorts a mesh's faces into runs of neighbours, each of which becomes a cluster of its Shape.
#pragma once

#include "base/array.h"
#include "render/triangles/shape.h"
#include "scene/polygon/star_face.h"

// A mesh without faces is drawn as if each vertex were one.
static inline uint32_t drawn_face_count(const Mesh *mesh) {
    return mesh->face_count ? mesh->face_count : mesh->vertex_count;
}

static inline uint32_t face_start(const Mesh *mesh, uint32_t face) {
    return mesh->face_count ? mesh->face_starts[face] : face;
}

static inline uint32_t face_size(const Mesh *mesh, uint32_t face) {
    return face_start(mesh, face + 1) - face_start(mesh, face);
}

static inline uint32_t corner_vertex(const Mesh *mesh, uint32_t corner) {
    return mesh->face_count ? mesh->corners[corner] : corner;
}

// NULL if it has none.
static inline const float *corner_uv(const Mesh *mesh, uint32_t corner) {
    uint32_t index = mesh->corner_uvs ? mesh->corner_uvs[corner] : corner_vertex(mesh, corner);
    return index == MESH_NO_INDEX ? NULL : mesh->uvs[index];
}

static inline uint32_t face_triangle_count(const Mesh *mesh, uint32_t face) {
    uint32_t size = face_size(mesh, face);
    return size > 4 && face_is_star(mesh, face) ? 2 * size : size > 2 ? size - 2 : size > 0;
}

static inline ClusterKind face_kind(const Mesh *mesh, uint32_t face) {
    uint32_t size = face_size(mesh, face);
    return size == 1 ? CLUSTER_POINTS : size == 2 ? CLUSTER_LINES : CLUSTER_FACES;
}

// Faces of one kind and material, with at most CLUSTER_TRIANGLES unless there is just one.
typedef struct {
    uint32_t first, end; // in the order
    uint32_t triangles;
    uint32_t first_cluster, first_group;
} FaceRun;

typedef struct {
    uint32_t *faces;
    ARRAY(FaceRun) runs; // by kind, in the order of ClusterKind
    uint32_t cluster_count, group_count;
} FaceOrder;

// The shape gives the bounds. False when out of memory. Free the order either way.
bool face_order_make(FaceOrder *order, const Mesh *mesh, const Shape *shape);
void face_order_free(FaceOrder *order);

#include "scene/mesh/face_geometry.h"

#include "base/cglm.h"
#include "base/memory.h"
#include "scene/polygon/star_face.h"
#include "scene/polygon/triangulate.h"

enum { MOST_BASE_CORNERS = 1024, MOST_SPARSE_FACES = 1024, MOST_SPARSE_CORNERS = 256 };

static const float SAME_DIRECTION = 0.999F, OPPOSITE_DIRECTION = -0.7F;
static const float SAME_PLANE = 1e-4F; // of the base's size

double face_normal(const Mesh *mesh, uint32_t face, float normal[3]) {
    uint32_t start = mesh->face_starts[face], size = mesh_face_size(mesh, face);
    double sum[3] = {0};
    if (size > 2)
        polygon_normal((const float(*)[3])mesh->positions, mesh->corners + start, size, sum);
    double length = sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]),
           scale = length > 0 ? 1 / length : 0;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        normal[i] = (float)(sum[i] * scale);
    return length;
}

void face_middle(const Mesh *mesh, uint32_t face, float middle[3]) {
    uint32_t start = mesh->face_starts[face], end = mesh->face_starts[face + 1];
    glm_vec3_zero(middle);
    for (uint32_t corner = start; corner < end; corner++)
        glm_vec3_muladds(mesh->positions[mesh->corners[corner]], 1 / (float)(end - start), middle);
}

// Areas are measured against the first, to keep them within floats.
static float weigh_area(double area, double *unit) {
    if (area == 0) return 0;
    *unit = *unit > 0 ? *unit : 1 / area;
    return (float)CLAMP(area * *unit, 1e-15, 1e15);
}

// A face that is wound against its neighbours must not cancel them.
static inline void add_normal(vec3 sum, vec3 normal, float weight) {
    float agreement = glm_vec3_dot(sum, normal);
    bool reversed = agreement < 0 && agreement < OPPOSITE_DIRECTION * glm_vec3_norm(sum);
    glm_vec3_muladds(normal, reversed ? -weight : weight, sum);
}

float (*mesh_vertex_normals(const Mesh *mesh))[3] {
    float(*normals)[3] = memory_allocate_zeroed(mesh->vertex_count, sizeof *normals);
    double unit = 0;
    for (uint32_t face = 0; normals && face < mesh->face_count; face++) {
        vec3 normal;
        float weight = weigh_area(face_normal(mesh, face, normal), &unit);
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1];
             corner++)
            add_normal(normals[mesh->corners[corner]], normal, weight);
    }
    return normals;
}

void vertex_normal(const Mesh *mesh, const VertexFaces *around, uint32_t vertex, float normal[3]) {
    double unit = 0;
    glm_vec3_zero(normal);
    for (uint32_t i = around->starts[vertex]; i < around->starts[vertex + 1]; i++) {
        vec3 own;
        float weight = weigh_area(face_normal(mesh, around->faces[i], own), &unit);
        add_normal(normal, own, weight);
    }
}

bool vertex_faces_make(VertexFaces *around, const Mesh *mesh) {
    uint32_t corners = mesh->face_count ? mesh->face_starts[mesh->face_count] : 0;
    uint32_t *starts = memory_allocate_zeroed((size_t)mesh->vertex_count + 1, sizeof *starts);
    *around = (VertexFaces){starts, memory_allocate(corners, sizeof *around->faces), true};
    if (!starts || !around->faces) {
        vertex_faces_free(around);
        return false;
    }
    for (uint32_t corner = 0; corner < corners; corner++)
        around->is_sparse &= ++starts[mesh->corners[corner]] <= MOST_SPARSE_FACES;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        starts[vertex + 1] += starts[vertex];
    // Each start is at the end of its vertex's faces, and comes down as they are filled in.
    for (uint32_t face = mesh->face_count; face-- > 0;) {
        around->is_sparse &= mesh_face_size(mesh, face) <= MOST_SPARSE_CORNERS;
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1];
             corner++)
            around->faces[--starts[mesh->corners[corner]]] = face;
    }
    return true;
}

void vertex_faces_free(VertexFaces *around) {
    memory_free(around->starts);
    memory_free(around->faces);
    *around = (VertexFaces){0};
}

bool face_is_convex(const Mesh *mesh, uint32_t face) {
    uint32_t size = mesh_face_size(mesh, face);
    if (size <= 3) return true;
    const uint32_t *corners = mesh->corners + mesh->face_starts[face];
    vec3 normal, before, after, turn;
    face_normal(mesh, face, normal);
    glm_vec3_sub(mesh->positions[corners[0]], mesh->positions[corners[size - 1]], before);
    for (uint32_t i = 0; i < size; i++) {
        glm_vec3_sub(mesh->positions[corners[i + 1 < size ? i + 1 : 0]],
                     mesh->positions[corners[i]], after);
        glm_vec3_cross(before, after, turn);
        if (glm_vec3_dot(turn, normal) < 0) return false;
        glm_vec3_copy(after, before);
    }
    return size == 4 || !face_is_star(mesh, face);
}

typedef struct {
    uint32_t face;
    vec3 normal;
    double area;
} FacePlane;

// By counting crossings, seen along the normal's largest axis.
static bool contains(const Mesh *mesh, const FacePlane *base, const vec3 point) {
    int along = fabsf(base->normal[0]) > 0.57F ? 0 : fabsf(base->normal[1]) > 0.57F ? 1 : 2;
    int u = (along + 1) % 3, v = (along + 2) % 3;
    uint32_t start = mesh->face_starts[base->face], end = mesh->face_starts[base->face + 1];
    bool inside = false;
    for (uint32_t corner = start, last = end - 1; corner < end; last = corner++) {
        const float *a = mesh->positions[mesh->corners[last]],
                    *b = mesh->positions[mesh->corners[corner]];
        if ((a[v] > point[v]) != (b[v] > point[v]))
            inside ^= point[u] < a[u] + (b[u] - a[u]) * ((point[v] - a[v]) / (b[v] - a[v]));
    }
    return inside;
}

static bool lies_on(const Mesh *mesh, FacePlane *plane, FacePlane *base) {
    uint32_t base_start = mesh->face_starts[base->face];
    if (glm_vec3_dot(plane->normal, base->normal) < SAME_DIRECTION ||
        mesh->face_starts[base->face + 1] - base_start > MOST_BASE_CORNERS)
        return false;
    vec3 middle, offset;
    face_middle(mesh, plane->face, middle);
    glm_vec3_sub(middle, mesh->positions[mesh->corners[base_start]], offset);
    return fabsf(glm_vec3_dot(offset, base->normal)) <= SAME_PLANE * sqrt(base->area) &&
           contains(mesh, base, middle);
}

bool mesh_find_bases(const Mesh *mesh, uint32_t *bases) {
    FacePlane base = {0};
    bool found = false;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        FacePlane plane = {.face = face};
        plane.area = face_normal(mesh, face, plane.normal);
        if (lies_on(mesh, &plane, &base))
            found = true;
        else
            base = plane;
        bases[face] = base.face;
    }
    return found;
}

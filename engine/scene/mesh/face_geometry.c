#include "scene/mesh/face_geometry.h"

#include "base/memory.h"
#include "scene/polygon/triangulate.h"

#include <cglm/cglm.h>

enum { MOST_BASE_CORNERS = 1024 };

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

float (*mesh_vertex_normals(const Mesh *mesh))[3] {
    float(*normals)[3] = memory_allocate_zeroed(mesh->vertex_count, sizeof *normals);
    double unit = 0; // areas are measured against the first, to keep them within floats
    for (uint32_t face = 0; normals && face < mesh->face_count; face++) {
        vec3 normal;
        double area = face_normal(mesh, face, normal);
        if (area == 0) continue;
        unit = unit > 0 ? unit : 1 / area;
        float weight = (float)CLAMP(area * unit, 1e-15, 1e15);
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1];
             corner++) {
            float *sum = normals[mesh->corners[corner]], agreement = glm_vec3_dot(sum, normal);
            // A face that is wound against its neighbours must not cancel them.
            bool reversed = agreement < 0 && agreement < OPPOSITE_DIRECTION * glm_vec3_norm(sum);
            glm_vec3_muladds(normal, reversed ? -weight : weight, sum);
        }
    }
    return normals;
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

// Questions about a mesh where it is drawn: which face a ray meets, and where a face lies.
#include "scene/mesh/mesh.h"

#include "base/vector3.h"
#include "scene/polygon/triangulate.h"

#include <math.h>

static double apply(const double row[4], const float position[3]) {
    return row[0] * position[0] + row[1] * position[1] + row[2] * position[2] + row[3];
}

void mesh_place(const Mesh *mesh, const double transform[3][4], const double pivot[3],
                double placed[3][4]) {
    for (int row = 0; row < 3; row++) {
        placed[row][3] = transform[row][3];
        for (int axis = 0; axis < 3; axis++) {
            placed[row][axis] = transform[row][axis];
            placed[row][3] += transform[row][axis] * (mesh->origin[axis] - pivot[axis]);
        }
    }
}

void mesh_face_frame(const Mesh *mesh, const double placed[3][4], uint32_t face, double center[3],
                     double normal[3]) {
    const uint32_t *corners = mesh->corners + mesh->face_starts[face];
    uint32_t size = mesh_face_size(mesh, face);
    double own_normal[3], cofactors[3];
    polygon_normal(mesh->positions, corners, size, own_normal);
    for (int row = 0; row < 3; row++) {
        cross(placed[(row + 1) % 3], placed[(row + 2) % 3], cofactors);
        normal[row] = dot(cofactors, own_normal);
        center[row] = 0;
        for (uint32_t i = 0; i < size; i++)
            center[row] += apply(placed[row], mesh->positions[corners[i]]) / size;
    }
    // Under a mirror, cofactors follow the winding, and so point from the face's back.
    double length = copysign(sqrt(dot(normal, normal)), dot(cofactors, placed[2]));
    for (int row = 0; row < 3; row++)
        normal[row] = fabs(length) > 0 ? normal[row] / length : 0;
}

// Two planes that meet in the ray, as functions of a vertex's position.
static void planes_along(const double placed[3][4], const double origin[3],
                         const double direction[3], double planes[2][4]) {
    double helper[3] = {0}, normals[2][3];
    helper[fabs(direction[0]) > fabs(direction[1])] = 1;
    cross(direction, helper, normals[0]);
    cross(direction, normals[0], normals[1]);
    for (int i = 0; i < 2; i++) {
        for (int column = 0; column < 4; column++)
            planes[i][column] = dot(
                normals[i], (double[]){placed[0][column], placed[1][column], placed[2][column]});
        planes[i][3] -= dot(normals[i], origin);
    }
}

// By the winding number, so a concave face needs no triangles.
static bool surrounds_ray(const Mesh *mesh, uint32_t face, const double planes[2][4]) {
    uint32_t first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
    const float *from = mesh->positions[mesh->corners[end - 1]];
    double from_y = apply(planes[1], from);
    int winding = 0;
    for (uint32_t corner = first; corner < end; corner++) {
        const float *to = mesh->positions[mesh->corners[corner]];
        double to_y = apply(planes[1], to);
        if ((from_y > 0) != (to_y > 0)) {
            double side = apply(planes[0], from) * to_y - apply(planes[0], to) * from_y;
            winding += to_y > 0 ? side > 0 : -(side < 0);
        }
        from = to;
        from_y = to_y;
    }
    return winding != 0;
}

bool mesh_pick(const Mesh *mesh, const double placed[3][4], const double origin[3],
               const double direction[3], bool cull, MeshHit *hit) {
    const double same_plane = 1 + 1e-5;
    double planes[2][4];
    planes_along(placed, origin, direction, planes);
    *hit = (MeshHit){MESH_NO_INDEX, INFINITY};
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (!surrounds_ray(mesh, face, planes)) continue;
        double center[3], normal[3];
        mesh_face_frame(mesh, placed, face, center, normal);
        double approach = dot(normal, direction);
        if (approach == 0 || (cull && approach > 0)) continue;
        double distance = (dot(normal, center) - dot(normal, origin)) / approach;
        if (distance > 0 && distance <= hit->distance * same_plane)
            *hit = (MeshHit){face, distance};
    }
    return hit->face != MESH_NO_INDEX;
}

// Questions about a mesh where it is drawn: which face a ray meets, and where a face lies.
#include "scene/mesh/mesh.h"

#include "base/vector3.h"
#include "scene/collision/bvh.h"
#include "scene/polygon/triangulate.h"

#include <math.h>
#include <string.h>

// A tree takes as long to build as some tens of picks without it.
enum { PICKS_BEFORE_TREE = 32, FACES_FOR_TREE = 64 };

typedef struct MeshTree {
    Shared shared;
    Bvh bvh; // a triangle's id is its face
} MeshTree;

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

static void destroy_tree(void *object) {
    bvh_free(&((MeshTree *)object)->bvh);
    memory_free(object);
}

// A fan covers its face, concave or not, and the tree only has to find the faces worth trying.
static bool build_tree(const Mesh *mesh, Bvh *bvh) {
    BvhTriangle *triangles =
        memory_allocate(mesh->face_starts[mesh->face_count], sizeof *triangles);
    size_t count = 0;
    for (uint32_t face = 0; triangles && face < mesh->face_count; face++) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        for (uint32_t last = 2; last < mesh_face_size(mesh, face); last++, count++) {
            const uint32_t fan[] = {corners[0], corners[last - 1], corners[last]};
            triangles[count] = (BvhTriangle){.id = face, .kinds = BVH_ALL_KINDS};
            for (int i = 0; i < 3; i++)
                memcpy(triangles[count].corners[i], mesh->positions[fan[i]], sizeof(float[3]));
        }
    }
    bool built = triangles && bvh_build(bvh, triangles, count, &(Error){0});
    memory_free(triangles);
    return built;
}

void mesh_expect_pick(Mesh *mesh) {
    if (mesh->face_count < FACES_FOR_TREE || mesh->picks > PICKS_BEFORE_TREE ||
        mesh->picks++ < PICKS_BEFORE_TREE)
        return;
    MeshTree *tree = memory_allocate(1, sizeof *tree);
    if (!tree) return;
    *tree = (MeshTree){.shared = SHARED(destroy_tree)};
    if (build_tree(mesh, &tree->bvh))
        mesh->tree = tree;
    else
        shared_release(tree);
}

void mesh_forget_tree(Mesh *mesh) {
    shared_release(mesh->tree);
    mesh->tree = NULL;
    mesh->picks = 0;
}

typedef struct {
    const Mesh *mesh;
    const double (*placed)[4], *origin, *direction;
    double planes[2][4];
    bool cull;
    uint32_t tried;        // the last face, as a tree may list each of its triangles in turn
    double nearest, limit; // a face within the limit is in one plane with the nearest
    MeshHit hit;
} Pick;

static void try_face(Pick *pick, uint32_t face) {
    if (!surrounds_ray(pick->mesh, face, pick->planes)) return;
    double center[3], normal[3];
    mesh_face_frame(pick->mesh, pick->placed, face, center, normal);
    double approach = dot(normal, pick->direction);
    if (approach == 0 || (pick->cull && approach > 0)) return;
    double distance = (dot(normal, center) - dot(normal, pick->origin)) / approach;
    if (!(distance > 0 && distance <= pick->limit)) return;
    pick->nearest = MIN(pick->nearest, distance);
    pick->limit = pick->nearest * (1 + 1e-5);
    if (pick->hit.face == MESH_NO_INDEX || pick->hit.distance > pick->limit ||
        face > pick->hit.face)
        pick->hit = (MeshHit){face, distance};
}

static bool try_triangle(void *context, const BvhTriangle *triangle) {
    Pick *pick = context;
    if (triangle->id != pick->tried) try_face(pick, triangle->id);
    pick->tried = triangle->id;
    return true;
}

// The ray among the mesh's own positions. False if the mesh is flattened, and there is no such ray.
static bool unplace_ray(const Pick *pick, BvhRay *ray) {
    const double(*placed)[4] = pick->placed;
    double cofactors[3][3], from[3];
    for (int row = 0; row < 3; row++) {
        cross(placed[(row + 1) % 3], placed[(row + 2) % 3], cofactors[row]);
        from[row] = pick->origin[row] - placed[row][3];
    }
    double determinant = dot(cofactors[0], placed[0]), longest = 0;
    *ray = (BvhRay){.limit = INFINITY, .kinds = BVH_ALL_KINDS};
    for (int axis = 0; axis < 3; axis++) {
        const double column[] = {cofactors[0][axis], cofactors[1][axis], cofactors[2][axis]};
        double start = dot(column, from) / determinant;
        double step = dot(column, pick->direction) / determinant;
        if (!(fabs(start) < 1e18 && fabs(step) < 1e18)) return false;
        ray->origin[axis] = (float)start;
        ray->direction[axis] = (float)step;
        longest = MAX(longest, fabs(step));
    }
    return longest > 1e-18;
}

bool mesh_pick(const Mesh *mesh, const double placed[3][4], const double origin[3],
               const double direction[3], bool cull, MeshHit *hit) {
    Pick pick = {.mesh = mesh,
                 .placed = placed,
                 .origin = origin,
                 .direction = direction,
                 .cull = cull,
                 .tried = MESH_NO_INDEX,
                 .nearest = INFINITY,
                 .limit = INFINITY,
                 .hit = {MESH_NO_INDEX, INFINITY}};
    planes_along(placed, origin, direction, pick.planes);
    BvhRay ray;
    if (mesh->tree && unplace_ray(&pick, &ray)) {
        bvh_visit_sweep(&mesh->tree->bvh, &ray, (float[3]){0}, try_triangle, &pick);
    } else {
        for (uint32_t face = 0; face < mesh->face_count; face++)
            try_face(&pick, face);
    }
    *hit = pick.hit;
    return hit->face != MESH_NO_INDEX;
}

#include "scene/collision/level_trees.h"

#include "scene/polygon/triangulate.h"

#include <math.h>
#include <string.h>

typedef ARRAY(BvhTriangle) Triangles;

static void destroy_trees(void *object) {
    LevelTrees *trees = object;
    for (size_t i = 0; i < trees->parts.count; i++)
        bvh_free(&trees->parts.items[i]);
    array_free(&trees->parts);
    memory_free(trees);
}

static bool add_collider(Triangles *triangles, const Level *level, uint32_t index) {
    const LevelCollider *collider = &level->colliders.items[index];
    for (uint32_t last = 2; last < collider->corner_count; last++) {
        BvhTriangle triangle = {.id = index, .kinds = 1U << collider->kind};
        const uint32_t fan[] = {0, last - 1, last};
        for (int i = 0; i < 3; i++)
            memcpy(triangle.corners[i], level_corner(level, collider->first_corner + fan[i]),
                   sizeof triangle.corners[i]);
        if (!array_push(triangles, triangle)) return false;
    }
    return true;
}

static bool add_mesh(Triangles *triangles, const Mesh *mesh) {
    ARRAY(uint32_t) cuts = {0};
    bool fine = true;
    for (uint32_t face = 0; fine && face < mesh->face_count; face++) {
        const uint32_t *corners = mesh->corners + mesh->face_starts[face];
        uint32_t size = mesh_face_size(mesh, face);
        if (size < 3) continue;
        fine = array_reserve(&cuts, (size_t)3 * size) && cuts.items &&
               array_reserve(triangles, size) &&
               triangulate(mesh->positions, corners, size, (uint32_t(*)[3])cuts.items);
        for (size_t cut = 0; fine && cut < size - 2; cut++) {
            BvhTriangle triangle = {.id = face, .kinds = MESH_TRIANGLE};
            for (int i = 0; i < 3; i++) {
                const float *position = mesh->positions[corners[cuts.items[3 * cut + i]]];
                for (int axis = 0; axis < 3; axis++)
                    triangle.corners[i][axis] = (float)(mesh->origin[axis] + position[axis]);
            }
            triangles->items[triangles->count++] = triangle;
        }
    }
    array_free(&cuts);
    return fine;
}

static bool build_part(const Level *level, const LevelPart *part, Bvh *bvh, Error *error) {
    Triangles triangles = {0};
    bool fine = !part->mesh || add_mesh(&triangles, part->mesh);
    for (uint32_t i = 0; fine && i < part->collider_count; i++)
        fine = add_collider(&triangles, level, part->first_collider + i);
    fine = fine ? bvh_build(bvh, triangles.items, triangles.count, error) : fail_memory(error);
    array_free(&triangles);
    return fine;
}

bool level_update_trees(Level *level, Error *error) {
    if (!level->trees) {
        level->trees = memory_allocate(1, sizeof *level->trees);
        if (!level->trees) return fail_memory(error);
        *level->trees = (LevelTrees){.shared = SHARED(destroy_trees), .rounding = 1e-9};
    }
    LevelTrees *trees = level->trees;
    while (trees->parts.count < level->parts.count) {
        Bvh tree = {0};
        if (!array_reserve(&trees->parts, 1)) return fail_memory(error);
        if (!build_part(level, &level->parts.items[trees->parts.count], &tree, error)) return false;
        for (int axis = 0; axis < 3 && tree.nodes.count; axis++) {
            double farthest = MAX(-tree.bounds[0][axis], tree.bounds[1][axis]);
            trees->rounding = MAX(trees->rounding, farthest * 0x1p-21);
        }
        trees->parts.items[trees->parts.count++] = tree;
    }
    return true;
}

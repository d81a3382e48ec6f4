#include "scene/model/mesh_split.h"

#include "base/memory.h"
#include "scene/mesh/face_geometry.h"

#include <string.h>

static void copy_corner(Mesh *copy, const Mesh *mesh, uint32_t face, uint32_t corner,
                        const float flat[3]) {
    uint32_t vertex = mesh->corners[corner];
    uint32_t normal = mesh->corner_normals ? mesh->corner_normals[corner] : vertex;
    uint32_t uv = mesh->corner_uvs ? mesh->corner_uvs[corner] : vertex;
    copy->corners[corner] = corner;
    memcpy(copy->positions[corner], mesh->positions[vertex], sizeof *copy->positions);
    memcpy(copy->normals[corner],
           mesh->normals && normal != MESH_NO_INDEX ? mesh->normals[normal] : flat,
           sizeof *copy->normals);
    if (mesh->uvs && uv != MESH_NO_INDEX)
        memcpy(copy->uvs[corner], mesh->uvs[uv], sizeof *copy->uvs);
    if (mesh->face_colors && mesh->face_color_kinds[face] != FACE_UNCOLORED)
        copy->vertex_colors[corner] = mesh->face_colors[face];
    else if (mesh->vertex_colors)
        copy->vertex_colors[corner] = mesh->vertex_colors[vertex];
}

Mesh *mesh_split_corners(const Mesh *mesh) {
    Mesh *copy = mesh_create_bare();
    if (!copy) return NULL;
    size_t count = copy->vertex_count = mesh->face_starts[mesh->face_count];
    copy->face_count = mesh->face_count;
    memcpy(copy->origin, mesh->origin, sizeof copy->origin);
    bool good = (copy->positions = memory_allocate(count, sizeof *copy->positions)) &&
                (copy->normals = memory_allocate(count, sizeof *copy->normals)) &&
                (copy->corners = memory_allocate(count, sizeof *copy->corners)) &&
                (copy->face_starts =
                     memory_duplicate(mesh->face_starts, mesh->face_count + 1, sizeof(uint32_t))) &&
                (!mesh->uvs || (copy->uvs = memory_allocate_zeroed(count, sizeof *copy->uvs))) &&
                (!(mesh->face_colors || mesh->vertex_colors) || mesh_add_vertex_colors(copy));
    for (uint32_t i = 0; good && i < mesh->material_count; i++)
        good = mesh_add_material(copy, &mesh->materials[i]);
    for (uint32_t face = 0; good && face < mesh->face_count; face++) {
        float flat[3];
        face_normal(mesh, face, flat);
        if (copy->face_materials) copy->face_materials[face] = mesh->face_materials[face];
        for (uint32_t i = mesh->face_starts[face]; i < mesh->face_starts[face + 1]; i++)
            copy_corner(copy, mesh, face, i, flat);
    }
    if (good) return copy;
    shared_release(copy);
    return NULL;
}

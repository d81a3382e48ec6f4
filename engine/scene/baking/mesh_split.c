#include "scene/baking/mesh_split.h"

#include "base/memory.h"

#include <string.h>

// Items that are absent stay so. `failed` is set when out of memory.
static void *copy(const void *items, size_t count, size_t size, bool *failed) {
    void *made = items ? memory_duplicate(items, count, size) : NULL;
    *failed |= items && !made;
    return made;
}

// One item for each of the indices.
static void *pick(const void *items, const uint32_t *indices, size_t count, size_t size,
                  bool *failed) {
    char *made = items ? memory_allocate_zeroed(count, size) : NULL;
    *failed |= items && !made;
    for (size_t i = 0; made && i < count; i++)
        if (indices[i] != MESH_NO_INDEX)
            memcpy(made + i * size, (const char *)items + indices[i] * size, size);
    return made;
}

// The indices into what `pick` made.
static uint32_t *renumber(const uint32_t *indices, uint32_t count, bool *failed) {
    uint32_t *made = copy(indices, count, sizeof *indices, failed);
    for (uint32_t i = 0; made && i < count; i++)
        if (made[i] != MESH_NO_INDEX) made[i] = i;
    return made;
}

Mesh *mesh_split_corners(const Mesh *mesh) {
    Mesh *split = mesh_create_bare();
    if (!split) return NULL;
    size_t faces = split->face_count = mesh->face_count;
    uint32_t count = split->vertex_count = faces ? mesh->face_starts[faces] : 0;
    const uint32_t *corners = mesh->corners;
    bool failed = false;
    memcpy(split->origin, mesh->origin, sizeof mesh->origin);
    split->positions = pick(mesh->positions, corners, count, sizeof(float[3]), &failed);
    split->vertex_colors = pick(mesh->vertex_colors, corners, count, sizeof(Color), &failed);
    split->normals = pick(mesh->normals, mesh->corner_normals ? mesh->corner_normals : corners,
                          count, sizeof(float[3]), &failed);
    split->uvs = pick(mesh->uvs, mesh->corner_uvs ? mesh->corner_uvs : corners, count,
                      sizeof(float[2]), &failed);
    split->corners = renumber(corners, count, &failed);
    split->corner_normals = renumber(mesh->corner_normals, count, &failed);
    split->corner_uvs = renumber(mesh->corner_uvs, count, &failed);
    split->face_starts = copy(mesh->face_starts, faces + 1, sizeof(uint32_t), &failed);
    split->face_colors = copy(mesh->face_colors, faces, sizeof(Color), &failed);
    split->face_color_kinds = copy(mesh->face_color_kinds, faces, sizeof(uint8_t), &failed);
    split->face_materials = copy(mesh->face_materials, faces, sizeof(uint16_t), &failed);
    for (uint32_t i = 0; !failed && i < mesh->material_count; i++) {
        MeshMaterial material = mesh->materials[i];
        if (material.style.emits_by_second_uvs) { // which are gone
            material.emission_texture = NULL;
            material.style.emission = 0;
            material.style.emits_by_second_uvs = false;
        }
        failed = !mesh_add_material(split, &material);
    }
    if (!failed) return split;
    shared_release(split);
    return NULL;
}

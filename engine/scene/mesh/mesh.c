#include "scene/mesh/mesh.h"

#include "base/memory.h"
#include "base/simd.h"

#include <math.h>

static void destroy(void *object) {
    Mesh *mesh = object;
    for (uint32_t i = 0; i < mesh->material_count; i++) {
        shared_release(mesh->materials[i].texture);
        shared_release(mesh->materials[i].emission_texture);
    }
    mesh_forget_shape(mesh);
    mesh_forget_tree(mesh);
    void *arrays[] = {mesh->positions,   mesh->vertex_colors,  mesh->face_starts,
                      mesh->corners,     mesh->face_colors,    mesh->face_color_kinds,
                      mesh->normals,     mesh->corner_normals, mesh->uvs,
                      mesh->materials,   mesh->corner_uvs,     mesh->face_materials,
                      mesh->lightmap_uvs};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        memory_free(arrays[i]);
    memory_free(mesh);
}

Mesh *mesh_create_bare(void) {
    Mesh *mesh = memory_allocate(1, sizeof *mesh);
    if (mesh) *mesh = (Mesh){.shared = SHARED(destroy)};
    return mesh;
}

bool mesh_add_vertex_colors(Mesh *mesh) {
    if (mesh->vertex_colors) return true;
    Color *colors = memory_allocate(mesh->vertex_count, sizeof *colors);
    if (colors) mesh->vertex_colors = memset(colors, 0xFF, mesh->vertex_count * sizeof *colors);
    return colors;
}

bool mesh_add_face_colors(Mesh *mesh) {
    if (mesh->face_colors) return true;
    Color *colors = memory_allocate(mesh->face_count, sizeof *colors);
    uint8_t *kinds = memory_allocate_zeroed(mesh->face_count, sizeof *kinds);
    if (!colors || !kinds) {
        memory_free(colors);
        memory_free(kinds);
        return false;
    }
    mesh->face_colors = memset(colors, 0xFF, mesh->face_count * sizeof *colors);
    mesh->face_color_kinds = kinds;
    mesh_forget_shape(mesh); // faces that lie on others may now show
    return true;
}

uint16_t mesh_add_material(Mesh *mesh, const MeshMaterial *material) {
    if (mesh->material_count == UINT16_MAX) return 0;
    MeshMaterial *materials =
        memory_resize(mesh->materials, mesh->material_count + 1, sizeof *materials);
    if (materials) mesh->materials = materials;
    if (!mesh->face_materials)
        mesh->face_materials =
            memory_allocate_zeroed(mesh->face_count, sizeof *mesh->face_materials);
    if (!materials || !mesh->face_materials) return 0;
    materials[mesh->material_count] = *material;
    shared_retain(material->texture);
    shared_retain(material->emission_texture);
    return (uint16_t)++mesh->material_count;
}

void mesh_forget_shape(Mesh *mesh) {
    shared_release(mesh->shape);
    shared_release(mesh->colors);
    shared_release(mesh->motion);
    mesh->shape = NULL;
    mesh->colors = NULL;
    mesh->motion = NULL;
}

static void whiten(Color *colors, size_t count) {
    for (size_t i = 0; colors && i < count; i++)
        colors[i] = colors[i] >> 24 ? COLOR_WHITE : 0;
}

// Glass has no texel that is wholly clear. A cut-out's soft edge is cut at half.
static bool make_stencil(const Image *texture, Image **stencil) {
    size_t count = (size_t)texture->width * texture->height, first_clear = 0;
    while (first_clear < count && texture->pixels[first_clear] >> 24)
        first_clear++;
    if (first_clear == count) return true;
    *stencil = image_create_uninitialised(texture->width, texture->height, &(Error){0});
    if (!*stencil) return false;
    for (size_t i = 0; i < count; i++)
        (*stencil)->pixels[i] = texture->pixels[i] >> 31 ? COLOR_WHITE : 0;
    (*stencil)->sampler = (Sampler){.wrap = {texture->sampler.wrap[0], texture->sampler.wrap[1]}};
    return true;
}

bool mesh_make_plain(Mesh *mesh) {
    mesh_forget_shape(mesh);
    whiten(mesh->vertex_colors, mesh->vertex_count);
    whiten(mesh->face_colors, mesh->face_count);
    for (MeshMaterial *own = mesh->materials; own && own < mesh->materials + mesh->material_count;
         own++) {
        MeshMaterial plain = {
            .style = {.color = own->style.color, .one_sided = own->style.one_sided}};
        if (own->texture && !make_stencil(own->texture, &plain.texture)) return false;
        whiten(&plain.style.color, 1);
        shared_release(own->texture);
        shared_release(own->emission_texture);
        *own = plain;
    }
    return true;
}

bool mesh_bounds(const Mesh *mesh, double low[3], double high[3]) {
    if (mesh->vertex_count == 0) return false;
    const float *last = mesh->positions[mesh->vertex_count - 1];
    // A load takes in the next vertex's x too, so the last vertex is read apart.
    vfloat least = {last[0], last[1], last[2]}, most = least;
    for (uint32_t i = 0; i + 1 < mesh->vertex_count; i++) {
        vfloat position = load_float((const float *)mesh->positions + (size_t)3 * i);
        least = min_float(least, position);
        most = max_float(most, position);
    }
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = mesh->origin[axis] + least[axis];
        high[axis] = mesh->origin[axis] + most[axis];
    }
    return true;
}

double mesh_radius(const Mesh *mesh, const double center[3]) {
    double x = center[0] - mesh->origin[0], y = center[1] - mesh->origin[1],
           z = center[2] - mesh->origin[2], farthest = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const float *position = mesh->positions[i];
        double dx = position[0] - x, dy = position[1] - y, dz = position[2] - z;
        farthest = MAX(farthest, dx * dx + dy * dy + dz * dz);
    }
    return sqrt(farthest);
}

size_t mesh_size_in_bytes(const Mesh *mesh) {
    return mesh->vertex_count * sizeof *mesh->positions +
           ((size_t)mesh->face_count + mesh->face_starts[mesh->face_count]) * sizeof(uint32_t);
}

// What the targets for meshes share: reading, and checking all that a Mesh promises.
#pragma once

#include "base/memory.h"
#include "formats/mesh/mesh_file.h"
#include "scene/polygon/triangulate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition) {
    if (!condition) abort();
}

static Mesh *read_mesh(const char *name, const void *bytes, size_t size, const MeshAssets *assets) {
    Error error = {{0}};
    Mesh *mesh = NULL;
    MeshFile *file = mesh_file_open(name, memory_duplicate(bytes, size, 1), size, &error);
    while (file && !mesh && mesh_file_step(file, assets, &mesh, &error))
        require(mesh_file_bytes_read(file) <= size);
    shared_release(file);
    require(mesh || error.message[0]);
    return mesh;
}

static void check_face(const Mesh *mesh, uint32_t face) {
    uint32_t first = mesh->face_starts[face], size = mesh_face_size(mesh, face);
    require(size > 0 &&
            (!mesh->face_materials || mesh->face_materials[face] <= mesh->material_count));
    for (uint32_t i = first; i < first + size; i++) {
        uint32_t vertex = mesh->corners[i];
        uint32_t normal = mesh->corner_normals ? mesh->corner_normals[i] : vertex;
        uint32_t uv = mesh->corner_uvs ? mesh->corner_uvs[i] : vertex;
        require(vertex < mesh->vertex_count);
        require(!mesh->normals || normal == MESH_NO_INDEX || isfinite(mesh->normals[normal][2]));
        require(!mesh->uvs || uv == MESH_NO_INDEX || isfinite(mesh->uvs[uv][1]));
    }
    if (size < 3) return;
    uint32_t(*triangles)[3] = memory_allocate(size - 2, sizeof *triangles);
    require(triangulate(mesh->positions, mesh->corners + first, size, triangles));
    for (uint32_t i = 0; i < size - 2; i++)
        require(triangles[i][0] < size && triangles[i][1] < size && triangles[i][2] < size);
    memory_free(triangles);
}

static bool find(void *context, const char *owner, const char *name, char path[PATH_MAX]) {
    (void)context, (void)owner;
    memcpy(path, name, strlen(name) + 1);
    return strlen(path) % 4 != 0;
}

static char *read_input(void *context, const char *path, size_t *size, Error *error) {
    (void)path, (void)error;
    const Token *input = context;
    *size = input->length;
    return memory_duplicate(input->text, input->length, 1);
}

static Image *read_image(void *context, const char *path, Error *error) {
    (void)context;
    return image_create((int)(strlen(path) % 3), 1, error);
}

static void warn(void *context, const char *message) {
    (void)context;
    require(*message);
}

static void check_written(const Mesh *mesh, const char *name, const MeshAssets *assets) {
    size_t size;
    char *bytes = mesh_format_of(name)->write(mesh, &size, &(Error){0});
    bool keeps_counts = strcmp(name, "copy.stl") != 0;
    require(bytes || !keeps_counts);
    if (!bytes) return;
    Mesh *copy = read_mesh(name, bytes, size, assets);
    if (!copy)
        require(mesh_radius(mesh, (double[3]){0}) > 1e37);
    else if (keeps_counts)
        require(copy->vertex_count == mesh->vertex_count && copy->face_count == mesh->face_count);
    else
        require(copy->face_count == mesh->face_starts[mesh->face_count] - 2 * mesh->face_count);
    memory_free(bytes);
    shared_release(copy);
}

// The input is the model, and also every file that it names. Whatever was read must also be written
// and read back.
static inline void check_file(const char *name, const void *bytes, size_t size) {
    Token input = {bytes, size};
    MeshAssets assets = {&input, find, read_input, read_image, warn};
    size_t used = memory_used();
    Mesh *mesh = read_mesh(name, bytes, size, &assets);
    if (mesh) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            for (int axis = 0; axis < 3; axis++)
                require(isfinite(mesh->positions[i][axis]));
        for (uint32_t face = 0; face < mesh->face_count; face++)
            check_face(mesh, face);
        check_written(mesh, "copy.off", &assets);
        check_written(mesh, "copy.ply", &assets);
        check_written(mesh, "copy.stl", &assets);
        require(mesh_smooth(mesh, 0.7));
        for (uint32_t face = 0; face < mesh->face_count; face++)
            check_face(mesh, face);
        shared_release(mesh);
    }
    require(memory_used() == used);
}

// Writes binary PLY, in the properties that MeshLab uses.
#include "formats/mesh/ply.h"
#include "formats/mesh/writing.h"

#include <stdio.h>

enum { LONGEST_HEADER = 1024, LONGEST_VERTEX = 48, LONGEST_FACE = 12, LONGEST_CORNER = 12 };

typedef struct {
    const Mesh *mesh;
    VertexAttribute normals, uvs;
    bool corner_uvs, face_colors;
    size_t count_size; // of a list's count, in bytes
    Output output;
} Writer;

static void put_properties(Output *output, const char *type, const char *names) {
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        output->count += (size_t)snprintf(output->items + output->count, LONGEST_HEADER,
                                          "property %s %.*s\n", type, (int)length, names);
    }
}

static void put_element(Output *output, const char *start, uint32_t count) {
    put_text(output, start);
    put_integer(output, count);
    end_line(output);
}

static void put_header(Writer *writer) {
    const Mesh *mesh = writer->mesh;
    Output *output = &writer->output;
    bool wide = writer->count_size > 1;
    put_element(output, "ply\nformat binary_little_endian 1.0\nelement vertex ",
                mesh->vertex_count);
    put_properties(output, is_far_from_origin(mesh) ? "double" : "float", "x y z");
    if (writer->normals.values) put_properties(output, "float", "nx ny nz");
    if (writer->uvs.values) put_properties(output, "float", "s t");
    if (mesh->vertex_colors) put_properties(output, "uchar", "red green blue alpha");
    put_element(output, "element face ", mesh->face_count);
    put_properties(output, wide ? "list uint int" : "list uchar int", "vertex_indices");
    if (writer->corner_uvs)
        put_properties(output, wide ? "list uint float" : "list uchar float", "texcoord");
    if (writer->face_colors) put_properties(output, "uchar", "red green blue alpha");
    put_text(output, "end_header\n");
}

static void put_color(Output *output, Color color) {
    put_bytes(output, (uint8_t[]){color >> 16, color >> 8, color, color >> 24}, sizeof color);
}

static void put_vertex(Writer *writer, uint32_t vertex) {
    const Mesh *mesh = writer->mesh;
    Output *output = &writer->output;
    if (!is_far_from_origin(mesh))
        put_bytes(output, mesh->positions[vertex], sizeof(float[3]));
    else
        for (int axis = 0; axis < 3; axis++)
            put_bytes(output, &(double){mesh->origin[axis] + mesh->positions[vertex][axis]},
                      sizeof(double));
    if (writer->normals.values)
        put_bytes(output, attribute_of_vertex(&writer->normals, vertex), sizeof(float[3]));
    if (writer->uvs.values)
        put_bytes(output, attribute_of_vertex(&writer->uvs, vertex), sizeof(float[2]));
    if (mesh->vertex_colors) put_color(output, mesh->vertex_colors[vertex]);
}

static void put_face(Writer *writer, uint32_t face) {
    const Mesh *mesh = writer->mesh;
    Output *output = &writer->output;
    uint32_t first = mesh->face_starts[face], size = mesh_face_size(mesh, face);
    put_bytes(output, &size, writer->count_size);
    put_bytes(output, mesh->corners + first, size * sizeof *mesh->corners);
    if (writer->corner_uvs) put_bytes(output, &(uint32_t){2 * size}, writer->count_size);
    for (uint32_t i = 0; writer->corner_uvs && i < size; i++) {
        uint32_t index = mesh->corner_uvs[first + i];
        put_bytes(output, index == MESH_NO_INDEX ? (float[2]){0} : mesh->uvs[index],
                  sizeof(float[2]));
    }
    if (writer->face_colors) put_color(output, face_color(mesh, face));
}

char *ply_write(const Mesh *mesh, size_t *size, Error *error) {
    Writer writer = {mesh, .normals = {(const float *)mesh->normals, 3, NULL},
                     .uvs = {(const float *)mesh->uvs, 2, NULL},
                     .face_colors = has_face_colors(mesh), .count_size = 1};
    for (uint32_t face = 0; face < mesh->face_count; face++)
        if (2 * mesh_face_size(mesh, face) > UINT8_MAX) writer.count_size = sizeof(uint32_t);
    uint64_t room = LONGEST_HEADER + (uint64_t)LONGEST_VERTEX * mesh->vertex_count +
                    (uint64_t)LONGEST_FACE * mesh->face_count +
                    (uint64_t)(mesh->corner_uvs ? LONGEST_CORNER : sizeof(uint32_t)) *
                        mesh->face_starts[mesh->face_count];
    bool good = attribute_gather(mesh, mesh->corner_normals, &writer.normals) &&
                attribute_gather(mesh, mesh->corner_uvs, &writer.uvs) &&
                array_reserve(&writer.output, MIN(room, SIZE_MAX));
    writer.corner_uvs = mesh->uvs && !writer.uvs.values;
    if (good) put_header(&writer);
    for (uint32_t i = 0; good && i < mesh->vertex_count; i++)
        put_vertex(&writer, i);
    for (uint32_t i = 0; good && i < mesh->face_count; i++)
        put_face(&writer, i);
    memory_free(writer.normals.of_vertex);
    memory_free(writer.uvs.of_vertex);
    return finish_output(&writer.output, good, size, error);
}

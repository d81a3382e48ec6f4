// Writes OFF text that reads back as the same mesh, with as few digits as that takes.
#include "formats/mesh/off.h"
#include "formats/mesh/writing.h"

#include <stdio.h>

enum { LONGEST_LINE = 512 }; // of a vertex, a corner or a colour

// Whole numbers with none above 1 would be read as fractions.
static void put_color(Output *text, Color color, bool always_alpha) {
    static const int shifts[] = {16, 8, 0, 24};
    bool alpha = always_alpha || color >> 24 != 255 || !(color & 0xFEFEFE);
    for (int i = 0; i < 3 + alpha; i++) {
        uint32_t channel = color >> shifts[i] & 255;
        if (color & 0xFEFEFEFE)
            put_integer(text, channel);
        else
            put_number(text, 0, (float)channel / 255);
    }
}

typedef struct {
    const Mesh *mesh;
    VertexAttribute normals, uvs;
    Color palette[OFF_PALETTE_SIZE];
    Output text;
} Writer;

static void put_attribute(Output *text, const VertexAttribute *attribute, uint32_t vertex) {
    for (size_t i = 0; attribute->values && i < attribute->width; i++)
        put_number(text, 0, attribute_of_vertex(attribute, vertex)[i]);
}

static bool put_vertex(Writer *writer, uint32_t vertex) {
    const Mesh *mesh = writer->mesh;
    Output *text = &writer->text;
    if (!array_reserve(text, LONGEST_LINE)) return false;
    for (int i = 0; i < 3; i++)
        put_number(text, mesh->origin[i], mesh->positions[vertex][i]);
    put_attribute(text, &writer->normals, vertex);
    if (mesh->vertex_colors) put_color(text, mesh->vertex_colors[vertex], true);
    put_attribute(text, &writer->uvs, vertex);
    end_line(text);
    return true;
}

static void put_face_color(Writer *writer, uint32_t face) {
    FaceColorKind kind = face_color_kind(writer->mesh, face);
    if (kind == FACE_UNCOLORED) return;
    Color color = face_color(writer->mesh, face);
    for (uint32_t index = 0; kind == FACE_PALETTE && index < OFF_PALETTE_SIZE; index++) {
        if (writer->palette[index] != color) continue;
        put_integer(&writer->text, index);
        return;
    }
    put_color(&writer->text, color, false);
}

static bool put_face(Writer *writer, uint32_t face) {
    const Mesh *mesh = writer->mesh;
    Output *text = &writer->text;
    uint32_t size = mesh_face_size(mesh, face);
    if (!array_reserve(text, LONGEST_LINE + size * sizeof "4294967295")) return false;
    put_integer(text, size);
    for (uint32_t i = 0; i < size; i++)
        put_integer(text, mesh->corners[mesh->face_starts[face] + i]);
    put_face_color(writer, face);
    end_line(text);
    return true;
}

static bool put_header(Writer *writer) {
    const Mesh *mesh = writer->mesh;
    if (!array_reserve(&writer->text, LONGEST_LINE)) return false;
    writer->text.count =
        (size_t)snprintf(writer->text.items, LONGEST_LINE, "%s%s%sOFF\n%u %u 0\n",
                         writer->uvs.values ? "ST" : "", mesh->vertex_colors ? "C" : "",
                         writer->normals.values ? "N" : "", mesh->vertex_count, mesh->face_count);
    return true;
}

char *off_write(const Mesh *mesh, size_t *size, Error *error) {
    Writer writer = {mesh, .normals = {(const float *)mesh->normals, 3, NULL},
                     .uvs = {(const float *)mesh->uvs, 2, NULL}};
    for (int i = 0; i < OFF_PALETTE_SIZE; i++)
        writer.palette[i] = off_palette_color(i);
    bool good = attribute_gather(mesh, mesh->corner_normals, &writer.normals) &&
                attribute_gather(mesh, mesh->corner_uvs, &writer.uvs) && put_header(&writer);
    for (uint32_t i = 0; good && i < mesh->vertex_count; i++)
        good = put_vertex(&writer, i);
    for (uint32_t i = 0; good && i < mesh->face_count; i++)
        good = put_face(&writer, i);
    memory_free(writer.normals.of_vertex);
    memory_free(writer.uvs.of_vertex);
    return finish_output(&writer.text, good, size, error);
}

#include "formats/mesh/writing.h"

#include "formats/text/decimal.h"

#include <stdio.h>

void put_integer(Output *output, uint32_t value) {
    char digits[10];
    int count = 0;
    do
        digits[count++] = (char)('0' + value % 10);
    while (value /= 10);
    while (count)
        output->items[output->count++] = digits[--count];
    output->items[output->count++] = ' ';
}

void put_number(Output *output, double origin, float offset) {
    enum { LONGEST_NUMBER = 32 };
    static const int precisions[] = {7, 9, 12, 17};
    char *start = output->items + output->count;
    int length = 0;
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        double read;
        length = snprintf(start, LONGEST_NUMBER, "%.*g ", precisions[i], origin + offset);
        if (decimal_read(start, start + length, &read) && (float)(read - origin) == offset) break;
    }
    output->count += (size_t)length;
}

static const float *value_at(const VertexAttribute *attribute, uint32_t index) {
    static const float missing[3];
    return index == MESH_NO_INDEX ? missing : attribute->values + index * attribute->width;
}

bool attribute_gather(const Mesh *mesh, const uint32_t *of_corner, VertexAttribute *attribute) {
    if (!attribute->values || !of_corner) return true;
    attribute->of_vertex = memory_allocate(mesh->vertex_count, sizeof(uint32_t));
    if (!attribute->of_vertex) return false;
    memset(attribute->of_vertex, 0xFF, mesh->vertex_count * sizeof(uint32_t));
    for (uint32_t corner = 0; corner < mesh->face_starts[mesh->face_count]; corner++) {
        uint32_t *known = &attribute->of_vertex[mesh->corners[corner]], own = of_corner[corner];
        if (*known == MESH_NO_INDEX) *known = own;
        for (size_t i = 0; own != MESH_NO_INDEX && i < attribute->width; i++) {
            if (value_at(attribute, own)[i] == value_at(attribute, *known)[i]) continue;
            attribute->values = NULL;
            return true;
        }
    }
    return true;
}

const float *attribute_of_vertex(const VertexAttribute *attribute, uint32_t vertex) {
    return value_at(attribute, attribute->of_vertex ? attribute->of_vertex[vertex] : vertex);
}

bool has_face_colors(const Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->material_count; i++)
        if (mesh->materials[i].style.color != COLOR_WHITE) return true;
    return mesh->face_colors;
}

static Color material_color(const Mesh *mesh, uint32_t face) {
    uint16_t number = mesh->face_materials ? mesh->face_materials[face] : 0;
    return number ? mesh->materials[number - 1].style.color : COLOR_WHITE;
}

FaceColorKind face_color_kind(const Mesh *mesh, uint32_t face) {
    if (material_color(mesh, face) != COLOR_WHITE) return FACE_RGB;
    return mesh->face_colors ? mesh->face_color_kinds[face] : FACE_UNCOLORED;
}

static uint32_t face_channel(const Mesh *mesh, uint32_t face, int shift) {
    if (mesh->face_colors && mesh->face_color_kinds[face] != FACE_UNCOLORED)
        return mesh->face_colors[face] >> shift & 255;
    if (!mesh->vertex_colors) return 255;
    uint64_t size = mesh_face_size(mesh, face), sum = size / 2;
    for (uint32_t i = mesh->face_starts[face]; i < mesh->face_starts[face + 1]; i++)
        sum += mesh->vertex_colors[mesh->corners[i]] >> shift & 255;
    return (uint32_t)(sum / size);
}

Color face_color(const Mesh *mesh, uint32_t face) {
    Color tint = material_color(mesh, face), color = 0;
    for (int shift = 0; shift < 32; shift += 8)
        color |= (face_channel(mesh, face, shift) * (tint >> shift & 255) + 127) / 255 << shift;
    return color;
}

char *finish_output(Output *output, bool succeeded, size_t *size, Error *error) {
    if (!succeeded) {
        array_free(output);
        error_set_out_of_memory(error);
    }
    *size = output->count;
    return output->items;
}

// Writes OFF text that reads back as the same mesh, with as few digits as that takes.
#include "base/array.h"
#include "formats/mesh/off.h"
#include "formats/text/decimal.h"

#include <stdio.h>
#include <string.h>

typedef ARRAY(char) Text;

enum { LONGEST_LINE = 512 }; // of a vertex, a corner or a colour

// These write into room that was reserved, and each ends with a space.

static void put_integer(Text *text, uint32_t value) {
    char digits[10];
    int count = 0;
    do
        digits[count++] = (char)('0' + value % 10);
    while (value /= 10);
    while (count)
        text->items[text->count++] = digits[--count];
    text->items[text->count++] = ' ';
}

static void put_number(Text *text, double origin, float offset) {
    enum { LONGEST_NUMBER = 32 };
    static const int precisions[] = {7, 9, 12, 17};
    char *start = text->items + text->count;
    int length = 0;
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        double read;
        length = snprintf(start, LONGEST_NUMBER, "%.*g ", precisions[i], origin + offset);
        if (decimal_read(start, start + length, &read) && (float)(read - origin) == offset) break;
    }
    text->count += (size_t)length;
}

// Whole numbers with none above 1 would be read as fractions.
static void put_color(Text *text, Color color, bool always_alpha) {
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

static void end_line(Text *text) {
    text->items[text->count - 1] = '\n';
}

// Normals or texture coordinates, which OFF can give only to vertices.
typedef struct {
    const float *values; // NULL if they are not written
    size_t width;
    uint32_t *of_vertex; // which value each vertex has, or NULL if it is the vertex's own number
} Attribute;

typedef struct {
    const Mesh *mesh;
    Attribute normals, uvs;
    Color palette[OFF_PALETTE_SIZE];
    Text text;
} Writer;

static const float *value_at(const Attribute *attribute, uint32_t index) {
    static const float missing[3];
    return index == MESH_NO_INDEX ? missing : attribute->values + index * attribute->width;
}

// Moves values from corners to their vertices, or drops all if two corners of a vertex disagree.
static bool gather(const Mesh *mesh, const uint32_t *of_corner, Attribute *attribute) {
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

static void put_attribute(Text *text, const Attribute *attribute, uint32_t vertex) {
    uint32_t index = attribute->of_vertex ? attribute->of_vertex[vertex] : vertex;
    for (size_t i = 0; attribute->values && i < attribute->width; i++)
        put_number(text, 0, value_at(attribute, index)[i]);
}

static bool put_vertex(Writer *writer, uint32_t vertex) {
    const Mesh *mesh = writer->mesh;
    Text *text = &writer->text;
    if (!array_reserve(text, LONGEST_LINE)) return false;
    for (int i = 0; i < 3; i++)
        put_number(text, mesh->origin[i], mesh->positions[vertex][i]);
    put_attribute(text, &writer->normals, vertex);
    if (mesh->vertex_colors) put_color(text, mesh->vertex_colors[vertex], true);
    put_attribute(text, &writer->uvs, vertex);
    end_line(text);
    return true;
}

static void put_face_color(Writer *writer, Color color, FaceColorKind kind) {
    for (uint32_t index = 0; kind == FACE_PALETTE && index < OFF_PALETTE_SIZE; index++) {
        if (writer->palette[index] != color) continue;
        put_integer(&writer->text, index);
        return;
    }
    if (kind != FACE_UNCOLORED) put_color(&writer->text, color, false);
}

static bool put_face(Writer *writer, uint32_t face) {
    const Mesh *mesh = writer->mesh;
    Text *text = &writer->text;
    uint32_t size = mesh_face_size(mesh, face);
    if (!array_reserve(text, LONGEST_LINE + size * sizeof "4294967295")) return false;
    put_integer(text, size);
    for (uint32_t i = 0; i < size; i++)
        put_integer(text, mesh->corners[mesh->face_starts[face] + i]);
    if (mesh->face_colors)
        put_face_color(writer, mesh->face_colors[face], mesh->face_color_kinds[face]);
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
    bool good = gather(mesh, mesh->corner_normals, &writer.normals) &&
                gather(mesh, mesh->corner_uvs, &writer.uvs) && put_header(&writer);
    for (uint32_t i = 0; good && i < mesh->vertex_count; i++)
        good = put_vertex(&writer, i);
    for (uint32_t i = 0; good && i < mesh->face_count; i++)
        good = put_face(&writer, i);
    memory_free(writer.normals.of_vertex);
    memory_free(writer.uvs.of_vertex);
    if (!good) array_free(&writer.text);
    if (!good) error_set_out_of_memory(error);
    *size = writer.text.count;
    return writer.text.items;
}

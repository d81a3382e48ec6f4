// Writes OFF text that reads back as the same mesh, with as few digits as that takes.
#include "base/array.h"
#include "formats/decimal.h"
#include "formats/off.h"

#include <stdio.h>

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

static bool put_vertex(Text *text, const Mesh *mesh, const OffHeader *header, uint32_t vertex) {
    if (!array_reserve(text, LONGEST_LINE)) return false;
    for (int i = 0; i < 3; i++)
        put_number(text, mesh->origin[i], mesh->positions[vertex][i]);
    for (int i = 0; header->normals && i < 3; i++)
        put_number(text, 0, mesh->normals[vertex][i]);
    if (header->colors) put_color(text, mesh->vertex_colors[vertex], true);
    for (int i = 0; header->uvs && i < 2; i++)
        put_number(text, 0, mesh->uvs[vertex][i]);
    end_line(text);
    return true;
}

static bool put_face(Text *text, const Mesh *mesh, uint32_t face) {
    uint32_t size = mesh_face_size(mesh, face);
    if (!array_reserve(text, LONGEST_LINE + size * sizeof "4294967295")) return false;
    put_integer(text, size);
    for (uint32_t i = 0; i < size; i++)
        put_integer(text, mesh->corners[mesh->face_starts[face] + i]);
    if (mesh->face_colors && mesh->face_color_kinds[face] != FACE_UNCOLORED)
        put_color(text, mesh->face_colors[face], false);
    end_line(text);
    return true;
}

char *off_write(const Mesh *mesh, size_t *size) {
    // OFF has no place for what belongs to a corner rather than to a vertex.
    OffHeader header = {.normals = mesh->normals && !mesh->corner_normals,
                        .colors = mesh->vertex_colors,
                        .uvs = mesh->uvs && !mesh->corner_uvs};
    Text text = {0};
    bool good = array_reserve(&text, LONGEST_LINE);
    if (good)
        text.count =
            (size_t)snprintf(text.items, LONGEST_LINE, "%s%s%sOFF\n%u %u 0\n",
                             header.uvs ? "ST" : "", header.colors ? "C" : "",
                             header.normals ? "N" : "", mesh->vertex_count, mesh->face_count);
    for (uint32_t i = 0; good && i < mesh->vertex_count; i++)
        good = put_vertex(&text, mesh, &header, i);
    for (uint32_t i = 0; good && i < mesh->face_count; i++)
        good = put_face(&text, mesh, i);
    if (!good) array_free(&text);
    *size = text.count;
    return text.items;
}

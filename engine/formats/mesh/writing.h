// What the writers of mesh files share.
#pragma once

#include "base/array.h"
#include "scene/mesh/mesh.h"

#include <string.h>

typedef ARRAY(char) Output;

// The `put` functions write into room that was reserved. Those for numbers end with a space.

static inline void put_bytes(Output *output, const void *bytes, size_t size) {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the room is never empty
    memcpy(output->items + output->count, bytes, size);
    output->count += size;
}

static inline void put_text(Output *output, const char *text) {
    put_bytes(output, text, strlen(text));
}

void put_integer(Output *output, uint32_t value);
// The sum, with as few digits as read back as the same offset: 32 bytes at most.
void put_number(Output *output, double origin, float offset);

// Turns the space after a number into a line's end.
static inline void end_line(Output *output) {
    output->items[output->count - 1] = '\n';
}

// Ends a MeshWriter. Unless `succeeded`, memory has run out.
char *finish_output(Output *output, bool succeeded, size_t *size, Error *error);

// Normals or texture coordinates, for a format that gives them to vertices.
typedef struct {
    const float *values; // NULL if they are not written
    size_t width;
    uint32_t *of_vertex; // which value each vertex has, or NULL if it is the vertex's own number
} VertexAttribute;

// Moves values from corners to their vertices, or drops all if two corners of a vertex disagree.
bool attribute_gather(const Mesh *mesh, const uint32_t *of_corner, VertexAttribute *attribute);
const float *attribute_of_vertex(const VertexAttribute *attribute, uint32_t vertex);

static inline bool is_far_from_origin(const Mesh *mesh) {
    return mesh->origin[0] != 0 || mesh->origin[1] != 0 || mesh->origin[2] != 0;
}

// For a format with no materials, a face's material counts as a colour of its own.
bool has_face_colors(const Mesh *mesh);
FaceColorKind face_color_kind(const Mesh *mesh, uint32_t face);
// Its own, or else the mean of its vertices', or else white; times its material's.
Color face_color(const Mesh *mesh, uint32_t face);

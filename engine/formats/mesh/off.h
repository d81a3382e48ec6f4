// The OFF format and its dialects.
#pragma once

#include "formats/mesh/mesh_format.h"

enum { OFF_MAX_DIMENSION = 64, OFF_MAX_COLUMNS = OFF_MAX_DIMENSION + 32, OFF_PALETTE_SIZE = 256 };

// What a vertex holds, and how many there are.
typedef struct {
    bool homogeneous, normals, colors, uvs;
    bool colors_before_normals;
    bool byte_colors; // vertex colours are 0..255, even those with no value above 1
    bool binary, names_dimension;
    uint32_t dimension, vertex_count, face_count;
} OffHeader;

extern const MeshReader off_reader;
MeshWriter off_write;

// The rest is shared by the reader's files.

// Leaves the cursor at the vertices, or in a binary file after the word BINARY.
bool off_read_header(Tokenizer *text, OffHeader *header);
bool off_read_integer(Tokenizer *text, const char *what, int64_t low, int64_t high,
                      uint32_t *count);
bool off_read_binary(const OffHeader *header, Records *records);

static inline size_t off_position_columns(const OffHeader *header) {
    return header->dimension + header->homogeneous;
}

// How many numbers a vertex has if it keeps the keyword's promise.
static inline size_t off_columns(const OffHeader *header) {
    return off_position_columns(header) + 3U * header->normals + 4U * header->colors +
           2U * header->uvs;
}

void off_point(const OffHeader *header, const double *numbers, double point[3]);
// `count` is at least off_position_columns. `place` names the vertex in an error.
bool off_add_vertex(const OffHeader *header, Records *records, const double *numbers, size_t count,
                    const char *place);
Color off_palette_color(double index);
// Colours the last face from the up to four numbers after its corners.
bool off_color_face(Records *records, const double *numbers, size_t count);
// Learns from the first vertices what the keyword left out or got wrong.
void off_study_vertices(OffHeader *header, const double (*rows)[OFF_MAX_COLUMNS], size_t row_count,
                        size_t columns);

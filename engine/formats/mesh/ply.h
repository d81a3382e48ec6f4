// The PLY format: a header that lists elements and their properties, then the elements' records, as
// text or in either byte order.
#pragma once

#include "base/array.h"
#include "formats/mesh/mesh_format.h"

extern const MeshReader ply_reader;
MeshWriter ply_write;

// The rest is shared by the reader's files.

typedef enum { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef enum {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT,
    PLY_DOUBLE
} PlyType;

static inline size_t ply_size(PlyType type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

// What a property is read as. The last two are lists.
typedef enum {
    PLY_UNUSED,
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_TEXTURE,
    PLY_FROM,
    PLY_TO,
    PLY_CORNERS,
    PLY_CORNER_UVS,
    PLY_ROLES
} PlyRole;

typedef struct {
    bool is_list;
    uint8_t count_type, type, role;
} PlyProperty;

typedef enum { PLY_OTHER, PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_EDGES } PlyKind;

enum { PLY_MAX_ELEMENTS = 64, PLY_MAX_PROPERTIES = 1024, PLY_MAX_TEXTURES = 4096 };

typedef struct {
    PlyKind kind;
    Token name;
    uint32_t count, roles; // a bit for each PlyRole
    size_t first_property, property_count;
    size_t leading_scalars, needed_properties; // before any list; up to the last that has a role
    double color_scales[4], color_offset;      // that bring red, green, blue and alpha to 0..1
} PlyElement;

typedef struct {
    PlyEncoding encoding;
    PlyElement elements[PLY_MAX_ELEMENTS];
    PlyProperty properties[PLY_MAX_PROPERTIES];
    size_t element_count, property_count;
    uint32_t vertex_count;
    bool has_faces;      // or strips or edges
    bool has_corner_uvs; // for all faces; those of the vertices are then not used
    ARRAY(Token) textures;
} PlyHeader;

static inline bool ply_has(const PlyElement *element, PlyRole role) {
    return element->roles >> role & 1;
}

// Leaves the cursor at the first record. No element has more records than the file has room for.
bool ply_read_header(Tokenizer *text, PlyHeader *header);

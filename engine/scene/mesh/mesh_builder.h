// Collects a mesh's arrays, here called columns, as they grow. A zeroed builder is empty.
// Some columns follow another (face colours follow faces): they may lag, and are padded when
// needed.
#pragma once

#include "scene/mesh/mesh.h"

typedef enum {
    COLUMN_POSITIONS,
    COLUMN_NORMALS,
    COLUMN_UVS,
    COLUMN_LIGHTMAP_UVS,
    COLUMN_FACE_STARTS,
    COLUMN_CORNERS,
    COLUMN_VERTEX_COLORS, // this and the rest follow one of the above
    COLUMN_FACE_COLORS,
    COLUMN_FACE_COLOR_KINDS,
    COLUMN_FACE_MATERIALS,
    COLUMN_CORNER_NORMALS,
    COLUMN_CORNER_UVS,
    COLUMN_COUNT
} ColumnName;

typedef struct {
    void *items;
    size_t count, capacity;
} Column;

typedef struct {
    Column columns[COLUMN_COUNT];
    double origin[3];
} MeshBuilder;

enum { MESH_ORIGIN_SAMPLES = 64 };

static inline size_t builder_count(const MeshBuilder *builder, ColumnName name) {
    return builder->columns[name].count;
}

// All that return bool are false when out of memory, or when a column would pass MESH_MAX_COUNT.

// Makes room for exactly `count` items in all, unless there is more.
bool builder_reserve(MeshBuilder *builder, ColumnName name, size_t count);
bool builder_grow(MeshBuilder *builder, ColumnName name, size_t count);

// Adds `more` items of `size` bytes for the caller to fill in, or gives NULL.
static inline void *builder_add(MeshBuilder *builder, ColumnName name, size_t more, size_t size) {
    Column *column = &builder->columns[name];
    if (more > column->capacity - column->count &&
        !builder_grow(builder, name, column->count + more))
        return NULL;
    column->count += more;
    return (char *)column->items + (column->count - more) * size;
}

// Adds a face, and gives its `size` corners (1 or more) to fill in.
static inline uint32_t *builder_add_face(MeshBuilder *builder, size_t size) {
    uint32_t *start = builder_add(builder, COLUMN_FACE_STARTS, 1, sizeof *start);
    if (!start) return NULL;
    *start = (uint32_t)builder_count(builder, COLUMN_CORNERS);
    return builder_add(builder, COLUMN_CORNERS, size, sizeof(uint32_t));
}

// Makes a position relative to the origin. False if that does not fit a float.
static inline bool mesh_localize(const double origin[3], const double point[3], float position[3]) {
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        double offset = point[axis] - origin[axis];
        fits &= __builtin_fabs(offset) <= 1e38;
        position[axis] = (float)offset;
    }
    return fits;
}

// Adds a normal or a texture coordinate, as floats.
bool builder_add_vector(MeshBuilder *builder, ColumnName name, const double *values);
// Sets a following column's 32-bit item for the last item of the column that it follows.
bool builder_attach(MeshBuilder *builder, ColumnName name, uint32_t value);
bool builder_color_face(MeshBuilder *builder, Color color, FaceColorKind kind);
// For the last face. The caller adds the materials to the finished mesh.
bool builder_set_material(MeshBuilder *builder, uint16_t material);

// Moves the origin to the first vertices if they are far from 0 for their spread.
void builder_choose_origin(MeshBuilder *builder, const double (*samples)[3], size_t count);

// Appending one builder to another takes two steps, so that threads can share the copying.
// builder_claim makes the room and tells where it is; builder_copy may come at any later time.
bool builder_claim(MeshBuilder *whole, const MeshBuilder *part, size_t offsets[COLUMN_COUNT]);
void builder_copy(MeshBuilder *whole, const MeshBuilder *part, const size_t offsets[COLUMN_COUNT]);

// Hands the columns over to a new mesh. NULL when out of memory.
Mesh *builder_finish(MeshBuilder *builder);
// Empties the columns and keeps their memory.
void builder_reset(MeshBuilder *builder);
void builder_free(MeshBuilder *builder);

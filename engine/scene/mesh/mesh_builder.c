#include "scene/mesh/mesh_builder.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

// A column that follows no other is its own leader. `padding` is each byte of a missing item.
static const struct {
    size_t size;
    ColumnName leader;
    uint8_t padding;
} kinds[COLUMN_COUNT] = {
    [COLUMN_POSITIONS] = {sizeof(float[3]), COLUMN_POSITIONS, 0},
    [COLUMN_NORMALS] = {sizeof(float[3]), COLUMN_NORMALS, 0},
    [COLUMN_UVS] = {sizeof(float[2]), COLUMN_UVS, 0},
    [COLUMN_LIGHTMAP_UVS] = {sizeof(float[2]), COLUMN_LIGHTMAP_UVS, 0},
    [COLUMN_FACE_STARTS] = {sizeof(uint32_t), COLUMN_FACE_STARTS, 0},
    [COLUMN_CORNERS] = {sizeof(uint32_t), COLUMN_CORNERS, 0},
    [COLUMN_VERTEX_COLORS] = {sizeof(Color), COLUMN_POSITIONS, 0xFF},
    [COLUMN_FACE_COLORS] = {sizeof(Color), COLUMN_FACE_STARTS, 0xFF},
    [COLUMN_FACE_COLOR_KINDS] = {1, COLUMN_FACE_STARTS, FACE_UNCOLORED},
    [COLUMN_FACE_MATERIALS] = {sizeof(uint16_t), COLUMN_FACE_STARTS, 0},
    [COLUMN_CORNER_NORMALS] = {sizeof(uint32_t), COLUMN_CORNERS, 0xFF},
    [COLUMN_CORNER_UVS] = {sizeof(uint32_t), COLUMN_CORNERS, 0xFF},
};

static bool resize(MeshBuilder *builder, ColumnName name, size_t capacity) {
    Column *column = &builder->columns[name];
    if (capacity > MESH_MAX_COUNT) return false;
    void *items = memory_resize(column->items, capacity, kinds[name].size);
    if (!items) return false;
    column->items = items;
    column->capacity = capacity;
    return true;
}

bool builder_reserve(MeshBuilder *builder, ColumnName name, size_t count) {
    return count <= builder->columns[name].capacity || resize(builder, name, count);
}

bool builder_grow(MeshBuilder *builder, ColumnName name, size_t count) {
    size_t capacity = builder->columns[name].capacity;
    if (count <= capacity) return true;
    // The leader's room may have been reserved from a count in the file.
    size_t wanted = kinds[name].leader == name ? MIN(capacity + capacity / 2 + 64, MESH_MAX_COUNT)
                                               : builder->columns[kinds[name].leader].capacity;
    return resize(builder, name, MAX(count, wanted));
}

static void *item_at(const MeshBuilder *builder, ColumnName name, size_t index) {
    return (char *)builder->columns[name].items + index * kinds[name].size;
}

// Pads the column up to `offset`, and leaves `more` items after that to be filled in.
static bool extend(MeshBuilder *builder, ColumnName name, size_t offset, size_t more) {
    Column *column = &builder->columns[name];
    if (offset + more > column->capacity && !builder_grow(builder, name, offset + more))
        return false;
    if (offset > column->count)
        memset(item_at(builder, name, column->count), kinds[name].padding,
               (offset - column->count) * kinds[name].size);
    column->count = offset + more;
    return true;
}

bool builder_add_vector(MeshBuilder *builder, ColumnName name, const double *values) {
    float *vector = builder_add(builder, name, 1, kinds[name].size);
    if (!vector) return false;
    for (size_t i = 0; i < kinds[name].size / sizeof *vector; i++)
        vector[i] = mesh_vector_part(values[i]);
    return true;
}

static void *last_item(MeshBuilder *builder, ColumnName name) {
    size_t index = builder_count(builder, kinds[name].leader) - 1;
    return extend(builder, name, index, 1) ? item_at(builder, name, index) : NULL;
}

bool builder_attach(MeshBuilder *builder, ColumnName name, uint32_t value) {
    uint32_t *item = last_item(builder, name);
    if (item) *item = value;
    return item;
}

bool builder_color_face(MeshBuilder *builder, Color color, FaceColorKind kind) {
    uint8_t *item = last_item(builder, COLUMN_FACE_COLOR_KINDS);
    if (item) *item = (uint8_t)kind;
    return item && builder_attach(builder, COLUMN_FACE_COLORS, color);
}

bool builder_set_material(MeshBuilder *builder, uint16_t material) {
    uint16_t *item = last_item(builder, COLUMN_FACE_MATERIALS);
    if (item) *item = material;
    return item;
}

void builder_choose_origin(MeshBuilder *builder, const double (*samples)[3], size_t count) {
    enum { FAR = 256 }; // nearer than this, a float keeps 16 bits of the spread
    double spread = 0;
    for (size_t i = 1; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            spread = fmax(spread, fabs(samples[i][axis] - samples[0][axis]));
    for (int axis = 0; axis < 3; axis++) {
        double first = count ? samples[0][axis] : 0;
        builder->origin[axis] = fabs(first) > FAR * spread && fabs(first) < 1e37 ? first : 0;
    }
}

bool builder_claim(MeshBuilder *whole, const MeshBuilder *part, size_t offsets[COLUMN_COUNT]) {
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        offsets[name] = builder_count(whole, kinds[name].leader);
    for (ColumnName name = 0; name < COLUMN_COUNT; name++) {
        size_t count = builder_count(part, name);
        if (count && !extend(whole, name, offsets[name], count)) return false;
    }
    return true;
}

void builder_copy(MeshBuilder *whole, const MeshBuilder *part, const size_t offsets[COLUMN_COUNT]) {
    uint32_t *starts = part->columns[COLUMN_FACE_STARTS].items;
    for (size_t i = 0; i < builder_count(part, COLUMN_FACE_STARTS); i++)
        starts[i] += (uint32_t)offsets[COLUMN_CORNERS];
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        if (builder_count(part, name))
            memcpy(item_at(whole, name, offsets[name]), part->columns[name].items,
                   builder_count(part, name) * kinds[name].size);
}

static bool complete_columns(MeshBuilder *builder) {
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        if (builder_count(builder, name) &&
            !extend(builder, name, builder_count(builder, kinds[name].leader), 0))
            return false;
    uint32_t *end = builder_add(builder, COLUMN_FACE_STARTS, 1, sizeof *end);
    if (!end) return false;
    *end = (uint32_t)builder_count(builder, COLUMN_CORNERS);
    for (ColumnName name = 0; name < COLUMN_COUNT; name++) {
        size_t count = builder_count(builder, name);
        bool needed = count || name == COLUMN_POSITIONS || name == COLUMN_CORNERS;
        if (needed && !resize(builder, name, count)) return false;
    }
    return true;
}

static void *take(MeshBuilder *builder, ColumnName name) {
    void *items = builder->columns[name].items;
    builder->columns[name] = (Column){0};
    return items;
}

static void *take_if_used(MeshBuilder *builder, ColumnName name) {
    return builder_count(builder, name) ? take(builder, name) : NULL;
}

Mesh *builder_finish(MeshBuilder *builder) {
    Mesh *mesh = complete_columns(builder) ? mesh_create_bare() : NULL;
    if (!mesh) return NULL;
    memcpy(mesh->origin, builder->origin, sizeof mesh->origin);
    mesh->vertex_count = (uint32_t)builder_count(builder, COLUMN_POSITIONS);
    mesh->face_count = (uint32_t)builder_count(builder, COLUMN_FACE_STARTS) - 1;
    mesh->positions = take(builder, COLUMN_POSITIONS);
    mesh->face_starts = take(builder, COLUMN_FACE_STARTS);
    mesh->corners = take(builder, COLUMN_CORNERS);
    mesh->normals = take_if_used(builder, COLUMN_NORMALS);
    mesh->uvs = take_if_used(builder, COLUMN_UVS);
    mesh->lightmap_uvs = take_if_used(builder, COLUMN_LIGHTMAP_UVS);
    mesh->vertex_colors = take_if_used(builder, COLUMN_VERTEX_COLORS);
    mesh->face_colors = take_if_used(builder, COLUMN_FACE_COLORS);
    mesh->face_color_kinds = take_if_used(builder, COLUMN_FACE_COLOR_KINDS);
    mesh->face_materials = take_if_used(builder, COLUMN_FACE_MATERIALS);
    mesh->corner_normals = take_if_used(builder, COLUMN_CORNER_NORMALS);
    mesh->corner_uvs = take_if_used(builder, COLUMN_CORNER_UVS);
    return mesh;
}

void builder_reset(MeshBuilder *builder) {
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        builder->columns[name].count = 0;
}

void builder_free(MeshBuilder *builder) {
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        memory_free(take(builder, name));
}

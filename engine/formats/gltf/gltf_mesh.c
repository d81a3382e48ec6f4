// A glTF mesh: its primitives become one Mesh, with a material each.
#include "formats/gltf/gltf_parts.h"

#include <stdio.h>

typedef enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } Mode;

typedef struct {
    PrimitiveVertices vertices;
    Accessor indices;
    GltfMaterial *material;
    Mode mode;
    uint32_t index_count, face_count, face_size;
} Primitive;

typedef struct {
    uint64_t vertices, faces, corners;
    bool has_normals, has_uvs[2], has_colors;
} Totals;

static uint32_t count_faces(Mode mode, uint32_t indices) {
    switch (mode) {
    case POINTS: return indices;
    case LINES: return indices / 2;
    case LINE_LOOP: return indices > 1 ? indices : 0;
    case LINE_STRIP: return MAX(indices, 1) - 1;
    case TRIANGLES: return indices / 3;
    default: return MAX(indices, 2) - 2;
    }
}

typedef struct {
    char text[24];
} AttributeName;

static AttributeName uv_attribute(const UvMapping *mapping) {
    AttributeName name;
    snprintf(name.text, sizeof name.text, "TEXCOORD_%u", mapping->set);
    return name;
}

// One with no positions has no faces.
static void describe(Gltf *gltf, const Json *json, Primitive *primitive, Totals *totals) {
    const Json *attributes = gltf_required(gltf, json, "attributes", JSON_OBJECT);
    size_t mode = gltf_size(gltf, json, "mode", TRIANGLES);
    if (mode > TRIANGLE_FAN) gltf_fail(gltf, json, "glTF has no mode %zu", mode);
    Accessor positions;
    if (!gltf_accessor(gltf, attributes, "POSITION", 3, 3, &positions)) return;
    *primitive = (Primitive){
        .vertices = {.json = json, .attributes = attributes, .stored_count = positions.count},
        .material = gltf_material(gltf, json),
        .mode = (Mode)mode};
    bool indexed = gltf_accessor(gltf, json, "indices", 1, 1, &primitive->indices);
    primitive->index_count = indexed ? primitive->indices.count : positions.count;
    primitive->face_count = count_faces(primitive->mode, primitive->index_count);
    primitive->face_size = mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3;
    if (!gltf_spend(gltf, json, primitive->index_count) || !primitive->face_count) return;
    totals->vertices += MIN(positions.count, primitive->index_count);
    totals->faces += primitive->face_count;
    totals->corners += (uint64_t)primitive->face_count * primitive->face_size;
    totals->has_normals |= json_member(attributes, "NORMAL") != NULL;
    totals->has_colors |= json_member(attributes, "COLOR_0") != NULL;
    for (int i = 0; i < 2; i++)
        totals->has_uvs[i] |=
            json_member(attributes, uv_attribute(&primitive->material->mappings[i]).text) != NULL;
    if (totals->vertices + totals->corners > MODEL_MAX_PLACED)
        gltf_fail(gltf, json, "a model is limited to %d vertices and corners", MODEL_MAX_PLACED);
}

// The mesh's counts grow as primitives are added. A list's spare indices are read with the rest.
static bool make_room(Mesh *mesh, const Totals *totals) {
    size_t vertices = totals->vertices;
    return (mesh->positions = memory_allocate(vertices, sizeof *mesh->positions)) &&
           (mesh->face_starts = memory_allocate(totals->faces + 1, sizeof(uint32_t))) &&
           (mesh->corners = memory_allocate(totals->corners + 2, sizeof(uint32_t))) &&
           (mesh->face_materials = memory_allocate(totals->faces, sizeof(uint16_t))) &&
           (!totals->has_normals ||
            (mesh->normals = memory_allocate(vertices, sizeof(float[3])))) &&
           (!totals->has_uvs[0] || (mesh->uvs = memory_allocate(vertices, sizeof(float[2])))) &&
           (!totals->has_uvs[1] ||
            (mesh->lightmap_uvs = memory_allocate(vertices, sizeof(float[2])))) &&
           (!totals->has_colors ||
            (mesh->vertex_colors = memory_allocate(vertices, sizeof(Color))));
}

// Many primitives may use a few vertices each of one long list. Each then takes just its own.
static uint32_t *pick_vertices(Gltf *gltf, Primitive *primitive, uint32_t *indices) {
    size_t known = gltf->places.count, needed = primitive->vertices.stored_count;
    uint32_t *picks = memory_allocate(primitive->index_count, sizeof *picks), count = 0;
    if (!picks || (needed > known && !array_reserve(&gltf->places, needed - known))) {
        gltf_out_of_memory(gltf);
        return picks;
    }
    uint32_t *places = gltf->places.items;
    for (; gltf->places.count < needed; gltf->places.count++)
        places[gltf->places.count] = 0;
    for (size_t i = 0; i < primitive->index_count; i++) {
        if (!places[indices[i]]) {
            picks[count] = indices[i];
            places[indices[i]] = ++count;
        }
        indices[i] = places[indices[i]] - 1;
    }
    for (size_t i = 0; i < count; i++)
        places[picks[i]] = 0;
    primitive->vertices.count = count;
    return picks;
}

// Turns the indices of a strip, a loop or a fan into a list, in place and so from the end.
static void unfold(const Primitive *primitive, uint32_t *corners) {
    Mode mode = primitive->mode;
    if (mode == POINTS || mode == LINES || mode == TRIANGLES) return;
    for (size_t face = primitive->face_count; face-- > 0;) {
        size_t next = face + 1 < primitive->index_count ? face + 1 : 0;
        uint32_t own[3] = {corners[face], corners[next], 0};
        if (mode == TRIANGLE_FAN) own[0] = corners[0];
        if (mode >= TRIANGLES) own[2] = corners[face + 2];
        bool turned = mode == TRIANGLE_STRIP && face % 2;
        size_t size = mode < TRIANGLES ? 2 : 3;
        for (size_t i = 0; i < size; i++)
            corners[face * size + i] = own[turned && i ? 3 - i : i];
    }
}

static void add_faces(Gltf *gltf, const Primitive *primitive, Mesh *mesh) {
    GltfMaterial *material = primitive->material;
    if (material->last_mesh != mesh) material->number = mesh_add_material(mesh, &material->look);
    material->last_mesh = mesh;
    if (!material->number && mesh->material_count == UINT16_MAX)
        gltf_fail(gltf, primitive->vertices.json, "a mesh is limited to %d materials", UINT16_MAX);
    if (!material->number) gltf_out_of_memory(gltf);
    size_t count = primitive->face_count, size = primitive->face_size;
    uint32_t *starts = mesh->face_starts + mesh->face_count, start = starts[0];
    uint32_t *corners = mesh->corners + start, first = primitive->vertices.first;
    uint16_t *materials = mesh->face_materials + mesh->face_count, number = material->number;
    unfold(primitive, corners);
    for (size_t i = 0; first && i < count * size; i++)
        corners[i] += first;
    for (size_t face = 0; face < count; face++) {
        starts[face + 1] = start + (uint32_t)((face + 1) * size);
        materials[face] = number;
    }
    mesh->face_count += primitive->face_count;
}

static void add_uvs(Gltf *gltf, const PrimitiveVertices *vertices, UvMapping mapping,
                    float (*uvs)[2]) {
    if (!gltf_attribute(gltf, vertices, vertices->attributes, uv_attribute(&mapping).text, 2, 2,
                        (float *)uvs))
        memset(uvs, 0, vertices->count * sizeof *uvs);
    for (size_t i = 0; i < vertices->count; i++) {
        float u = uvs[i][0], v = uvs[i][1];
#pragma GCC unroll 2
        for (int axis = 0; axis < 2; axis++) {
            const float *row = mapping.rows[axis];
            uvs[i][axis] = mesh_vector_part(row[0] * u + row[1] * v + row[2]);
        }
    }
}

static void add_colors(Gltf *gltf, const Primitive *primitive, Color *colors) {
    const PrimitiveVertices *vertices = &primitive->vertices;
    float *values = memory_allocate(vertices->count, sizeof(float[4]));
    if (!values) gltf_out_of_memory(gltf);
    size_t width = gltf_attribute(gltf, vertices, vertices->attributes, "COLOR_0", 3, 4, values);
    bool has_alpha = width == 4 && primitive->material->blends;
    memset(colors, 0xFF, vertices->count * sizeof *colors);
    for (size_t i = 0; values && width && i < vertices->count; i++) {
        const float *value = values + i * width;
        colors[i] = gltf_color(value[0], value[1], value[2], has_alpha ? value[3] : 1);
    }
    memory_free(values);
}

static void add_vertices(Gltf *gltf, const Primitive *primitive, Mesh *mesh) {
    const PrimitiveVertices *vertices = &primitive->vertices;
    const Json *attributes = vertices->attributes;
    size_t first = vertices->first;
    gltf_attribute(gltf, vertices, attributes, "POSITION", 3, 3,
                   (float *)(mesh->positions + first));
    if (mesh->normals && !gltf_attribute(gltf, vertices, attributes, "NORMAL", 3, 3,
                                         (float *)(mesh->normals + first)))
        memset(mesh->normals + first, 0, vertices->count * sizeof *mesh->normals);
    const UvMapping *mappings = primitive->material->mappings;
    if (mesh->uvs) add_uvs(gltf, vertices, mappings[0], mesh->uvs + first);
    if (mesh->lightmap_uvs) add_uvs(gltf, vertices, mappings[1], mesh->lightmap_uvs + first);
    if (mesh->vertex_colors) add_colors(gltf, primitive, mesh->vertex_colors + first);
    mesh->vertex_count += vertices->count;
}

static void add_primitive(Gltf *gltf, Primitive *primitive, ModelMesh *whole) {
    Mesh *mesh = whole->mesh;
    PrimitiveVertices *vertices = &primitive->vertices;
    uint32_t *indices = mesh->corners + mesh->face_starts[mesh->face_count], *picks = NULL;
    vertices->first = mesh->vertex_count;
    vertices->count = vertices->stored_count;
    for (uint32_t i = 0; !primitive->indices.json && i < primitive->index_count; i++)
        indices[i] = i;
    if (primitive->indices.json &&
        gltf_read_indices(gltf, &primitive->indices, vertices->stored_count, indices) &&
        primitive->index_count < vertices->stored_count)
        vertices->picks = picks = pick_vertices(gltf, primitive, indices);
    if (!gltf->failed) {
        add_faces(gltf, primitive, mesh);
        add_vertices(gltf, primitive, mesh);
        gltf_add_to_rig(gltf, vertices, &whole->rig);
    }
    if (primitive->face_size == 3) whole->triangle_count += primitive->face_count;
    memory_free(picks);
}

void gltf_read_mesh(Gltf *gltf, const Json *json, ModelMesh *whole) {
    const Json *list = gltf_list(gltf, json, "primitives");
    Primitive *primitives = memory_allocate_zeroed(list->count, sizeof *primitives);
    Mesh *mesh = whole->mesh = mesh_create_bare();
    if (!primitives || !mesh) {
        memory_free(primitives);
        gltf_out_of_memory(gltf);
        return;
    }
    Totals totals = {0};
    for (uint32_t i = 0; i < list->count && !gltf->failed; i++)
        describe(gltf, &list->items[i], &primitives[i], &totals);
    if (!gltf->failed && make_room(mesh, &totals))
        mesh->face_starts[0] = 0;
    else
        gltf_out_of_memory(gltf);
    gltf_begin_rig(gltf, json, totals.vertices, whole);
    for (uint32_t i = 0; i < list->count && !gltf->failed; i++)
        if (primitives[i].face_count) add_primitive(gltf, &primitives[i], whole);
    if (!gltf->failed && !rig_finish(&whole->rig, mesh)) gltf_out_of_memory(gltf);
    memory_free(primitives);
}

// Writes a mesh as a GLB of one node, with a primitive for each material and kind of face. Each
// accessor has a view of its own, and each texture an image and a sampler, with the same number.
#include "formats/gltf/gltf.h"

#include "base/index_table.h"
#include "formats/image/image_file.h"
#include "formats/mesh/writing.h"
#include "scene/model/mesh_split.h"
#include "scene/polygon/triangulate.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

typedef enum { VIEWS, ACCESSORS, PRIMITIVES, MATERIALS, IMAGES, SAMPLERS, TEXTURES, LISTS } List;
enum { UINT16 = 5123, UINT32 = 5125, FLOAT = 5126 };
enum { FACE_KINDS = 3 }; // points, lines and triangles

typedef ARRAY(uint32_t) Indices;

typedef struct {
    const Mesh *mesh;    // with all that it has by vertex
    Output lists[LISTS]; // of JSON: the items, with commas between them
    uint32_t counts[LISTS];
    Output attributes, binary;
    IndexTable textures; // by their images' addresses
    bool failed;         // memory ran out
} Writer;

__attribute__((format(printf, 3, 4))) static void print(Writer *writer, Output *text,
                                                        const char *format, ...) {
    enum { LONGEST = 512 };
    if ((writer->failed |= !array_reserve(text, LONGEST))) return;
    va_list arguments;
    va_start(arguments, format);
    text->count += (size_t)vsnprintf(text->items + text->count, LONGEST, format, arguments);
    va_end(arguments);
}

static Output *begin_item(Writer *writer, List list) {
    print(writer, &writer->lists[list], "%s", writer->counts[list]++ ? "," : "");
    return &writer->lists[list];
}

static void append(Writer *writer, Output *output, const void *bytes, size_t size) {
    writer->failed |= !array_reserve(output, size);
    if (!writer->failed && size) put_bytes(output, bytes, size);
}

// Of the binary data from `start` on. Gives its number.
static uint32_t add_view(Writer *writer, size_t start) {
    print(writer, begin_item(writer, VIEWS), "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}",
          start, writer->binary.count - start);
    append(writer, &writer->binary, "\0\0\0", -writer->binary.count % 4);
    return writer->counts[VIEWS] - 1;
}

// `more` is any further fields, each after a comma.
static uint32_t add_accessor(Writer *writer, size_t start, size_t count, const char *type,
                             int component, const char *more) {
    print(writer, begin_item(writer, ACCESSORS),
          "{\"bufferView\":%u,\"count\":%zu,\"type\":\"%s\",\"componentType\":%d%s}",
          add_view(writer, start), count, type, component, more);
    return writer->counts[ACCESSORS] - 1;
}

static void add_attribute(Writer *writer, const char *name, size_t start, const char *type,
                          int component, const char *more) {
    print(writer, &writer->attributes, "%s\"%s\":%u", writer->attributes.count ? "," : "", name,
          add_accessor(writer, start, writer->mesh->vertex_count, type, component, more));
}

static void add_positions(Writer *writer) {
    Mesh unmoved = *writer->mesh;
    double low[3], high[3];
    char bounds[192];
    memset(unmoved.origin, 0, sizeof unmoved.origin);
    mesh_bounds(&unmoved, low, high);
    (void)snprintf(bounds, sizeof bounds, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]",
                   low[0], low[1], low[2], high[0], high[1], high[2]);
    append(writer, &writer->binary, unmoved.positions, unmoved.vertex_count * sizeof(float[3]));
    add_attribute(writer, "POSITION", 0, "VEC3", FLOAT, bounds);
}

static void add_normals(Writer *writer) {
    size_t start = writer->binary.count;
    for (uint32_t i = 0; i < writer->mesh->vertex_count; i++) {
        const float *normal = writer->mesh->normals[i];
        float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        float scale = length > 0 ? 1 / length : 0;
        const float unit[] = {normal[0] * scale, normal[1] * scale, normal[2] * scale};
        append(writer, &writer->binary, unit, sizeof unit);
    }
    add_attribute(writer, "NORMAL", start, "VEC3", FLOAT, "");
}

static void add_uvs(Writer *writer, const char *name, const float (*uvs)[2]) {
    size_t start = writer->binary.count;
    for (uint32_t i = 0; i < writer->mesh->vertex_count; i++)
        append(writer, &writer->binary, (float[]){uvs[i][0], 1 - uvs[i][1]}, sizeof *uvs);
    add_attribute(writer, name, start, "VEC2", FLOAT, "");
}

static double linear_channel(Color color, int channel) {
    return gltf_linear((color >> (16 - 8 * channel) & 255) / 255.0);
}

static void add_colors(Writer *writer) {
    uint16_t levels[256];
    for (int i = 0; i < 256; i++)
        levels[i] = (uint16_t)(gltf_linear(i / 255.0) * UINT16_MAX + 0.5);
    size_t start = writer->binary.count;
    for (uint32_t i = 0; i < writer->mesh->vertex_count; i++) {
        Color color = writer->mesh->vertex_colors[i];
        const uint16_t channels[] = {levels[color >> 16 & 255], levels[color >> 8 & 255],
                                     levels[color & 255], (color >> 24) * 257};
        append(writer, &writer->binary, channels, sizeof channels);
    }
    add_attribute(writer, "COLOR_0", start, "VEC4", UINT16, ",\"normalized\":true");
}

static uint32_t add_texture(Writer *writer, const Image *image) {
    static const int wraps[] = {[WRAP_REPEAT] = GLTF_REPEAT,
                                [WRAP_CLAMP] = GLTF_CLAMP_TO_EDGE,
                                [WRAP_MIRROR] = GLTF_MIRRORED_REPEAT};
    static const int shrinking[] = {[MIPMAPS_NEAREST] = GLTF_NEAREST_MIPMAP_NEAREST,
                                    [MIPMAPS_LINEAR] = GLTF_NEAREST_MIPMAP_LINEAR,
                                    [MIPMAPS_OFF] = GLTF_NEAREST};
    uint32_t number = index_table_get(&writer->textures, (uintptr_t)image);
    if (number != NO_INDEX) return number;
    number = writer->counts[TEXTURES];
    size_t start = writer->binary.count, size = 0;
    void *png = image_encode_png(image, &size, &(Error){0});
    writer->failed |= !png || !index_table_set(&writer->textures, (uintptr_t)image, number);
    append(writer, &writer->binary, png, size);
    memory_free(png);
    print(writer, begin_item(writer, IMAGES), "{\"bufferView\":%u,\"mimeType\":\"image/png\"}",
          add_view(writer, start));
    int linear = image->sampler.filter == FILTER_LINEAR; // each such number follows its nearest's
    print(writer, begin_item(writer, SAMPLERS),
          "{\"magFilter\":%d,\"minFilter\":%d,\"wrapS\":%d,\"wrapT\":%d}", GLTF_NEAREST + linear,
          shrinking[image->sampler.mipmaps] + linear, wraps[image->sampler.wrap[0]],
          wraps[image->sampler.wrap[1]]);
    print(writer, begin_item(writer, TEXTURES), "{\"source\":%u,\"sampler\":%u}", number, number);
    return number;
}

static const char *alpha_mode(const MeshMaterial *material, bool has_vertex_alpha) {
    const Image *texture = material->texture;
    bool blends = has_vertex_alpha || material->style.color >> 24 < 255, has_holes = false;
    for (size_t i = 0; texture && !blends && i < (size_t)texture->width * texture->height; i++) {
        has_holes |= texture->pixels[i] >> 24 == 0;
        blends = (texture->pixels[i] >> 24) % 255;
    }
    return blends ? "BLEND" : has_holes ? "MASK" : "OPAQUE";
}

static void add_material(Writer *writer, const MeshMaterial *material, bool has_vertex_alpha) {
    MaterialStyle style = material->style;
    Output *text = begin_item(writer, MATERIALS);
    print(writer, text,
          "{\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"baseColorFactor\":[%g,%g,%g,%g]",
          linear_channel(style.color, 0), linear_channel(style.color, 1),
          linear_channel(style.color, 2), (style.color >> 24) / 255.0);
    if (material->texture && writer->mesh->uvs)
        print(writer, text, ",\"baseColorTexture\":{\"index\":%u}",
              add_texture(writer, material->texture));
    print(writer, text, "},\"emissiveFactor\":[%g,%g,%g]", linear_channel(style.emission, 0),
          linear_channel(style.emission, 1), linear_channel(style.emission, 2));
    if (material->emission_texture && writer->mesh->uvs)
        print(writer, text, ",\"emissiveTexture\":{\"index\":%u,\"texCoord\":%d}",
              add_texture(writer, material->emission_texture),
              style.emits_by_second_uvs && writer->mesh->lightmap_uvs);
    print(writer, text, ",\"alphaMode\":\"%s\",\"doubleSided\":%s%s}",
          alpha_mode(material, has_vertex_alpha), style.one_sided ? "false" : "true",
          style.unlit ? ",\"extensions\":{\"KHR_materials_unlit\":{}}" : "");
}

static bool add_face(const Mesh *mesh, uint32_t face, Indices *indices) {
    const uint32_t *corners = mesh->corners + mesh->face_starts[face];
    uint32_t size = mesh_face_size(mesh, face);
    size_t count = size < 3 ? size : 3 * ((size_t)size - 2);
    if (!array_reserve(indices, count)) return false;
    uint32_t *own = indices->items + indices->count;
    if (size >= 3 && !triangulate(mesh->positions, corners, size, (uint32_t(*)[3])own))
        return false;
    for (size_t i = 0; i < count; i++)
        own[i] = corners[size < 3 ? i : own[i]];
    indices->count += count;
    return true;
}

// Those of one material, where 0 is for the faces that have none.
static void add_primitives(Writer *writer, uint32_t number, const Indices groups[FACE_KINDS]) {
    static const int modes[FACE_KINDS] = {0, 1, 4};
    const Mesh *mesh = writer->mesh;
    uint32_t before = writer->counts[PRIMITIVES];
    bool has_vertex_alpha = false;
    for (int kind = 0; kind < FACE_KINDS; kind++) {
        const Indices *indices = &groups[kind];
        if (!indices->count) continue;
        for (size_t i = 0; mesh->vertex_colors && i < indices->count; i++)
            has_vertex_alpha |= mesh->vertex_colors[indices->items[i]] >> 24 < 255;
        size_t start = writer->binary.count;
        append(writer, &writer->binary, indices->items, indices->count * sizeof(uint32_t));
        print(writer, begin_item(writer, PRIMITIVES),
              "{\"attributes\":{%.*s},\"indices\":%u,\"mode\":%d,\"material\":%u}",
              (int)writer->attributes.count, writer->attributes.items,
              add_accessor(writer, start, indices->count, "SCALAR", UINT32, ""), modes[kind],
              writer->counts[MATERIALS]);
    }
    if (writer->counts[PRIMITIVES] > before)
        add_material(writer, number ? &mesh->materials[number - 1] : &MESH_MATERIAL_DEFAULT,
                     has_vertex_alpha);
}

// A mesh with no faces is a cloud of points.
static void add_faces(Writer *writer) {
    const Mesh *mesh = writer->mesh;
    Indices(*groups)[FACE_KINDS] = memory_allocate_zeroed(mesh->material_count + 1, sizeof *groups);
    writer->failed |= !groups;
    if (!groups) return;
    for (uint32_t i = 0; !mesh->face_count && i < mesh->vertex_count; i++)
        writer->failed |= !array_push(&groups[0][0], i);
    for (uint32_t face = 0; face < mesh->face_count && !writer->failed; face++) {
        uint32_t size = mesh_face_size(mesh, face);
        Indices *own = groups[mesh->face_materials ? mesh->face_materials[face] : 0];
        writer->failed = size && !add_face(mesh, face, &own[MIN(size, FACE_KINDS) - 1]);
    }
    for (uint32_t number = 0; number <= mesh->material_count; number++) {
        if (!writer->failed) add_primitives(writer, number, groups[number]);
        for (int kind = 0; kind < FACE_KINDS; kind++)
            array_free(&groups[number][kind]);
    }
    memory_free(groups);
}

static void put_file(Writer *writer, Output *file) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    static const char *const names[LISTS] = {"bufferViews", "accessors", "meshes\":[{\"primitives",
                                             "materials",   "images",    "samplers",
                                             "textures"};
    const double *origin = writer->mesh->origin;
    append(writer, file, "glTF\2\0\0\0sizesizeJSON", HEADER + CHUNK_HEADER);
    print(writer, file,
          "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_materials_unlit\"],"
          "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"buffers\":[{\"byteLength\":%zu}],"
          "\"nodes\":[{\"mesh\":0,\"translation\":[%.17g,%.17g,%.17g]}]",
          writer->binary.count, origin[0], origin[1], origin[2]);
    for (List list = 0; list < LISTS; list++) {
        if (!writer->counts[list]) continue;
        print(writer, file, ",\"%s\":[", names[list]);
        append(writer, file, writer->lists[list].items, writer->lists[list].count);
        print(writer, file, "]%s", list == PRIMITIVES ? "}]" : "");
    }
    append(writer, file, "}   ", 1 + -(file->count + 1) % 4);
    uint32_t text_size = (uint32_t)(file->count - HEADER - CHUNK_HEADER);
    append(writer, file, &(uint32_t){(uint32_t)writer->binary.count}, sizeof(uint32_t));
    append(writer, file, "BIN", 4);
    append(writer, file, writer->binary.items, writer->binary.count);
    if (writer->failed) return;
    const uint32_t sizes[] = {(uint32_t)file->count, text_size};
    memcpy(file->items + HEADER - sizeof *sizes, sizes, sizeof sizes);
}

char *glb_write(const Mesh *mesh, size_t *size, Error *error) {
    if (!mesh->vertex_count) {
        error_set(error, "GLB cannot hold an empty mesh: save it as .ply or .off");
        return NULL;
    }
    bool splits =
        mesh->face_count && (mesh->corner_normals || mesh->corner_uvs || mesh->face_colors);
    Mesh *split = splits ? mesh_split_corners(mesh) : NULL;
    Writer writer = {.mesh = split ? split : mesh, .failed = splits && !split};
    Output file = {0};
    add_positions(&writer);
    if (!writer.failed) {
        if (mesh->normals && (split || !mesh->corner_normals)) add_normals(&writer);
        if (mesh->uvs && (split || !mesh->corner_uvs))
            add_uvs(&writer, "TEXCOORD_0", writer.mesh->uvs);
        if (writer.mesh->lightmap_uvs) add_uvs(&writer, "TEXCOORD_1", writer.mesh->lightmap_uvs);
        if (writer.mesh->vertex_colors) add_colors(&writer);
        add_faces(&writer);
        put_file(&writer, &file);
    }
    for (List list = 0; list < LISTS; list++)
        array_free(&writer.lists[list]);
    array_free(&writer.attributes);
    array_free(&writer.binary);
    index_table_free(&writer.textures);
    shared_release(split);
    if ((uint32_t)file.count == file.count)
        return finish_output(&file, !writer.failed, size, error);
    array_free(&file);
    error_set(error, "a GLB is limited to 4 GB");
    return NULL;
}

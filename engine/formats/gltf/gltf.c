// The container, the version and the extensions; then the parts, in turn.
#include "base/bytes.h"
#include "formats/gltf/gltf_parts.h"

enum { FREE_ALLOWANCE = 1 << 24 };

// Narrows the file to its JSON.
static bool unpack_glb(Gltf *gltf, const char *path, Bytes *file) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    const uint8_t *bytes = file->bytes;
    if (file->size < HEADER + CHUNK_HEADER)
        return fail(gltf->error, "%s: byte %zu: the file is cut short", path, file->size);
    if (little_u32(bytes + 4) != 2)
        return fail(gltf->error, "%s: byte 4: only version 2 of GLB is read, and this is %u", path,
                    little_u32(bytes + 4));
    if (memcmp(bytes + HEADER + 4, "JSON", 4) != 0)
        return fail(gltf->error, "%s: byte 16: a GLB's first chunk must be JSON", path);
    size_t size = file->size;
    for (size_t at = HEADER; size - at >= CHUNK_HEADER && !gltf->binary_chunk.bytes;) {
        Bytes chunk = {bytes + at + CHUNK_HEADER, little_u32(bytes + at)};
        if (chunk.size > size - at - CHUNK_HEADER)
            return fail(gltf->error,
                        "%s: byte %zu: the file is cut short, within a chunk of %zu bytes", path,
                        at, chunk.size);
        if (at == HEADER) *file = chunk;
        if (memcmp(bytes + at + 4, "BIN", 4) == 0) gltf->binary_chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
        if (at >= little_u32(bytes + 8)) break;
    }
    while (file->size && !file->bytes[file->size - 1]) // it should be padded with spaces
        file->size--;
    return true;
}

// Lights, cameras and finer materials are left out, and a model is still itself without them.
static bool can_do_without_or_read(const Json *extension) {
    static const char *const names[] = {"KHR_materials_",
                                        "KHR_lights_",
                                        "EXT_lights_",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_transform",
                                        "KHR_node_visibility",
                                        "EXT_mesh_gpu_instancing",
                                        "KHR_xmp"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (json_starts_with(extension, names[i])) return true;
    return false;
}

static void check_requirements(Gltf *gltf) {
    const Json *asset = json_member(gltf->root, "asset");
    if (!asset) gltf_fail(gltf, gltf->root, "this JSON is no glTF: it has no asset");
    const Json *version = gltf_required(gltf, asset, "version", JSON_STRING);
    if (version && !json_starts_with(version, "2.") && !json_equals(version, "2"))
        gltf_fail(gltf, version, "only version 2 of glTF is read");
    const Json *required = gltf_list(gltf, gltf->root, "extensionsRequired");
    for (const Json *name = required->items; name && name < required->items + required->count;
         name++)
        if (name->kind == JSON_STRING && !can_do_without_or_read(name))
            gltf_fail(gltf, name,
                      "the extension %.*s is not supported: export the model without it",
                      (int)MIN(name->count, 80), name->string);
}

// One item for each of a list of the root's, and a spare.
static void *make_table(Gltf *gltf, const char *list, size_t size) {
    return gltf_keep(gltf,
                     memory_allocate_zeroed(gltf_list(gltf, gltf->root, list)->count + 1, size));
}

static void read_document(Gltf *gltf) {
    gltf->root = &gltf->document.root;
    check_requirements(gltf);
    gltf->data = model_data_create();
    if (!gltf->data) gltf_out_of_memory(gltf);
    gltf->buffers = make_table(gltf, "buffers", sizeof *gltf->buffers);
    gltf->materials = make_table(gltf, "materials", sizeof *gltf->materials);
    gltf->images = make_table(gltf, "images", sizeof *gltf->images);
    gltf->keys = make_table(gltf, "accessors", sizeof *gltf->keys);
    if (!gltf->failed) gltf_read_materials(gltf);
    if (!gltf->failed) gltf_read_nodes(gltf);
    if (!gltf->failed) gltf_read_clips(gltf);
}

static void free_reader(Gltf *gltf) {
    for (size_t i = 0; i < gltf->textures.count; i++)
        shared_release(gltf->textures.items[i].decoded);
    array_free(&gltf->textures);
    for (size_t i = 0; i < gltf->blocks.count; i++)
        memory_free(gltf->blocks.items[i]);
    array_free(&gltf->blocks);
    array_free(&gltf->places);
    json_free(&gltf->document);
}

static bool read_model(MeshSource *source, const MeshAssets *assets, Mesh **mesh) {
    (void)mesh;
    Gltf gltf = {.assets = assets, .error = source->error, .allowance = FREE_ALLOWANCE};
    Bytes text = {(const uint8_t *)source->bytes, source->size};
    gltf_allow(&gltf, text.size);
    bool is_glb = text.size >= 4 && memcmp(text.bytes, "glTF", 4) == 0;
    gltf.failed = (is_glb && !unpack_glb(&gltf, source->path, &text)) ||
                  !json_read(&gltf.document, (const char *)text.bytes, text.size, source->path,
                             source->error);
    if (!gltf.failed) read_document(&gltf);
    free_reader(&gltf);
    if (gltf.failed)
        shared_release(gltf.data);
    else
        source->model = gltf.data;
    return !gltf.failed;
}

const MeshReader gltf_reader = {.step = read_model};

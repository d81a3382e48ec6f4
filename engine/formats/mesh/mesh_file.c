#include "formats/mesh/mesh_file.h"

#include "render/core/mipmaps.h"
#include "scene/model/model_geometry.h"

#include <string.h>

struct MeshFile {
    Shared shared;
    const MeshReader *reader;
    MeshSource source;
    char path[];
};

static void destroy(void *object) {
    MeshFile *file = object;
    if (file->source.state && file->reader->close) file->reader->close(file->source.state);
    memory_free(file->source.state);
    records_free(&file->source.stream);
    memory_free((char *)file->source.bytes);
    memory_free(file);
}

static bool start(MeshFile *file) {
    MeshSource *source = &file->source;
    const MeshFormat *named = mesh_format_of(file->path);
    file->reader = (named ? named : mesh_format_at(0))->reader;
    source->stream.whole.text =
        (Tokenizer){source->bytes, source->bytes, source->bytes + source->size, file->path,
                    .error = source->error};
    source->state = memory_allocate_zeroed(1, file->reader->state_size);
    if (!source->state) return fail_memory(source->error);
    if (!file->reader->open || file->reader->open(source)) return true;
    if (named || source->stream.whole.out_of_memory) return false;
    return fail(source->error, "%s: not a kind of model that can be read: those are %s", file->path,
                mesh_format_list(false).text);
}

MeshFile *mesh_file_open(const char *path, char *bytes, size_t size, Error *error) {
    size_t path_size = strlen(path) + 1;
    MeshFile *file = memory_allocate_zeroed(1, sizeof *file + path_size);
    if (!file) {
        memory_free(bytes);
        error_set_out_of_memory(error);
        return NULL;
    }
    file->shared = SHARED(destroy);
    memcpy(file->path, path, path_size);
    file->source = (MeshSource){file->path, bytes, size, .error = error};
    if (start(file)) return file;
    destroy(file);
    return NULL;
}

static bool step(MeshFile *file, const MeshAssets *assets, Mesh **mesh, Error *error) {
    file->source.error = file->source.stream.whole.text.error = error;
    *mesh = NULL;
    return file->reader->step(&file->source, assets, mesh);
}

typedef ARRAY(Image *) Textures;

static bool list_textures(Textures *textures, const Mesh *mesh) {
    for (uint32_t i = 0; mesh && i < mesh->material_count; i++)
        if (!array_push(textures, mesh->materials[i].texture) ||
            !array_push(textures, mesh->materials[i].emission_texture))
            return false;
    return true;
}

// So that the first draw does not stall.
static void prepare_textures(const Mesh *mesh, const ModelData *data) {
    Textures textures = {0};
    bool listed = list_textures(&textures, mesh);
    for (uint32_t i = 0; listed && data && i < data->mesh_count; i++)
        listed = list_textures(&textures, data->meshes[i].mesh);
    images_make_mipmaps(textures.items, textures.count);
    array_free(&textures);
}

bool mesh_file_step(MeshFile *file, const MeshAssets *assets, Mesh **mesh, Error *error) {
    MeshSource *source = &file->source;
    if (!step(file, assets, mesh, error)) return false;
    if (source->model) {
        memory_free((char *)source->bytes); // before a copy of the meshes is made
        source->bytes = source->stream.whole.text.at = NULL;
        if (!(*mesh = model_data_flatten(source->model, error))) return false;
    }
    prepare_textures(*mesh, NULL);
    return true;
}

bool mesh_file_step_model(MeshFile *file, const MeshAssets *assets, ModelData **data,
                          Error *error) {
    Mesh *mesh;
    if (!step(file, assets, &mesh, error)) return false;
    *data = mesh ? model_data_from_mesh(mesh) : file->source.model;
    prepare_textures(NULL, *data);
    return *data || !mesh || fail_memory(error);
}

size_t mesh_file_bytes_read(const MeshFile *file) {
    return (size_t)(file->source.stream.whole.text.at - file->source.bytes);
}

size_t mesh_file_size(const MeshFile *file) {
    return file->source.size;
}

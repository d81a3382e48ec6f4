#include "formats/mesh/mesh_file.h"

#include "formats/mesh/obj.h"
#include "formats/mesh/off.h"

#include <string.h>
#include <strings.h>

struct MeshFile {
    Shared shared;
    char *bytes;
    RecordStream stream;
    bool is_obj;
    OffReader off;
    ObjReader obj;
    char path[];
};

static void destroy(void *object) {
    MeshFile *file = object;
    obj_free(&file->obj);
    records_free(&file->stream);
    memory_free(file->bytes);
    memory_free(file);
}

static bool start(MeshFile *file, size_t size, Error *error) {
    const char *extension = strrchr(file->path, '.');
    file->is_obj = extension && strcasecmp(extension, ".obj") == 0;
    Syntax syntax = {COMMENTS_HASH, file->is_obj ? "/" : "{}="};
    if (!tokenizer_open(&file->stream.whole.text, file->path, file->bytes, size, syntax, error))
        return false;
    if (!file->is_obj) return off_open(&file->off, &file->stream);
    obj_open(&file->obj, &file->stream);
    return true;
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
    file->bytes = bytes;
    memcpy(file->path, path, path_size);
    if (start(file, size, error)) return file;
    destroy(file);
    return NULL;
}

bool mesh_file_step(MeshFile *file, const MeshAssets *assets, Mesh **mesh, Error *error) {
    file->stream.whole.text.error = error;
    *mesh = NULL;
    return file->is_obj ? obj_step(&file->obj, &file->stream, assets, mesh)
                        : off_step(&file->off, &file->stream, mesh);
}

size_t mesh_file_bytes_read(const MeshFile *file) {
    return (size_t)(file->stream.whole.text.at - file->bytes);
}

size_t mesh_file_size(const MeshFile *file) {
    return (size_t)(file->stream.whole.text.end - file->bytes);
}

// The table of model formats. Loading, saving, the launcher, the viewer and the file grants all go
// by it, so a new format is a reader and a row in mesh_format.c.
#pragma once

#include "formats/mesh/mesh_assets.h"
#include "formats/mesh/records.h"

// A file that is being read.
typedef struct {
    const char *path, *bytes;
    size_t size;
    Error *error;
    RecordStream stream;     // its cursor tells how far the reading has come
    void *state;             // the reader's own, zeroed at first
    struct ModelData *model; // a format with nodes sets this in place of a mesh
} MeshSource;

// Only `step` is required.
typedef struct {
    size_t state_size;
    bool (*open)(MeshSource *source);
    // Reads a few megabytes more, or all, and sets `*mesh` after the last of it.
    bool (*step)(MeshSource *source, const MeshAssets *assets, Mesh **mesh);
    void (*close)(void *state); // also after a failure
} MeshReader;

// The file's bytes, in counted memory. NULL on failure, with a cause that does not name the file.
typedef char *MeshWriter(const Mesh *mesh, size_t *size, Error *error);

typedef struct {
    const char *extension; // in small letters, with no dot
    const MeshReader *reader;
    MeshWriter *write;     // or NULL
    bool writes_materials; // and not just their colours
} MeshFormat;

// NULL past the last. The first is for a name that no format claims.
const MeshFormat *mesh_format_at(size_t index);
// By the path's extension, in any letter case. NULL if no format claims it.
const MeshFormat *mesh_format_of(const char *path);

// A warning of what the format's writer leaves out of this mesh, or NULL.
const char *mesh_format_loss(const MeshFormat *format, const Mesh *mesh);

typedef struct {
    char text[128];
} MeshFormatList;

// For a message: ".off, .obj and .stl".
MeshFormatList mesh_format_list(bool only_written);

// Points the source's cursor at its bytes as text.
static inline bool mesh_source_open_text(MeshSource *source, Syntax syntax) {
    return tokenizer_open(&source->stream.whole.text, source->path, source->bytes, source->size,
                          syntax, source->error);
}

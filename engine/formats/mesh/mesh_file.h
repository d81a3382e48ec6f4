// Reads a mesh from an OFF or OBJ file's bytes, in steps of a few megabytes, so that a caller can
// show progress. Main thread only: a step uses the workers.
#pragma once

#include "scene/mesh/mesh.h"

#include <limits.h>

// How an OBJ file gets at the files that it names. None of these may raise.
typedef struct {
    void *context;
    // Sets `path` to the file that the one at `owner` means by `name`, if there is one.
    bool (*find)(const char *owner, const char *name, char path[PATH_MAX]);
    // The bytes are in counted memory, and become the caller's. NULL on failure.
    char *(*read)(void *context, const char *path, size_t *size, Error *error);
    Image *(*read_image)(void *context, const char *path, Error *error);
    void (*warn)(void *context, const char *message);
} MeshAssets;

// Shared.
typedef struct MeshFile MeshFile;

// A path that ends in .obj, in any letter case, is OBJ; any other is OFF. The bytes are in counted
// memory, and are taken over, even on failure.
MeshFile *mesh_file_open(const char *path, char *bytes, size_t size, Error *error);
// Reads some more, and sets `*mesh` after the last of it. Do not call it after that or a failure.
bool mesh_file_step(MeshFile *file, const MeshAssets *assets, Mesh **mesh, Error *error);
size_t mesh_file_bytes_read(const MeshFile *file);
size_t mesh_file_size(const MeshFile *file);

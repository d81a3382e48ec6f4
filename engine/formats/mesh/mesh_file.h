// Reads a mesh from a file's bytes, in steps of a few megabytes, so that a caller can show
// progress. Main thread only: a step uses the workers.
#pragma once

#include "formats/mesh/mesh_format.h"

// Shared.
typedef struct MeshFile MeshFile;

// The path's extension picks the format. The bytes are in counted memory, and are taken over, even
// on failure.
MeshFile *mesh_file_open(const char *path, char *bytes, size_t size, Error *error);
// Reads some more, and sets `*mesh` after the last of it. Do not call it after that or a failure.
bool mesh_file_step(MeshFile *file, const MeshAssets *assets, Mesh **mesh, Error *error);
// The same for a model, with its nodes and clips.
bool mesh_file_step_model(MeshFile *file, const MeshAssets *assets, struct ModelData **data,
                          Error *error);
size_t mesh_file_bytes_read(const MeshFile *file);
size_t mesh_file_size(const MeshFile *file);

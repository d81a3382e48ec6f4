// The files that a model names.
#pragma once

#include "formats/text/tokenizer.h"
#include "render/core/image.h"

#include <limits.h>

// How a model gets at the files that it names. None of these may raise.
typedef struct {
    void *context;
    // Sets `path` to the file that the one at `owner` means by `name`, if there is one.
    bool (*find)(void *context, const char *owner, const char *name, char path[PATH_MAX]);
    // The bytes are in counted memory, and become the caller's. NULL on failure.
    char *(*read)(void *context, const char *path, size_t *size, Error *error);
    Image *(*read_image)(void *context, const char *path, Error *error);
    void (*warn)(void *context, const char *message);
} MeshAssets;

void mesh_assets_warn(const MeshAssets *assets, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void mesh_assets_warn_missing(const MeshAssets *assets, const char *owner, Token name);
// `find`, for a name that may be in quotes.
bool mesh_assets_find(const MeshAssets *assets, const char *owner, Token name, char path[PATH_MAX]);
// Finds and reads a texture. One that is missing or damaged is warned of, and is NULL.
Image *mesh_assets_texture(const MeshAssets *assets, const char *owner, Token name);

// Quake's levels, compiled or not, and what their readers share.
#pragma once

#include "base/bytes.h"
#include "formats/mesh/mesh_format.h"
#include "scene/level/level.h"
#include "scene/world/world.h"

#include <string.h>

// A file that is being read into a world, whose level is empty at first.
typedef struct {
    const char *path, *bytes;
    size_t size;
    const MeshAssets *assets;
    World *world;
    Error *error;
} QuakeFile;

// Whether the text starts with an entity, as no other kind of map does.
bool quake_is_map(const char *bytes, size_t size);
bool quake_read_map(const QuakeFile *file);
bool quake_is_bsp(const char *bytes, size_t size);
bool quake_read_bsp(const QuakeFile *file);

// Whether `length` bytes from `offset` lie within `size`.
static inline bool quake_fits(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

// A set of paths that numbers them in the order they came. A zeroed one is empty.
#pragma once

#include "base/arena.h"
#include "base/array.h"

typedef struct {
    ARRAY(char *) paths;
    size_t *slots; // a hash table of numbers plus one
    size_t slot_count;
    Arena texts; // kept together, so that a long run's paths do not break up the heap
} PathSet;

// The path's place in `paths`, or -1.
ptrdiff_t path_set_find(const PathSet *set, const char *path);
// Adds a copy, unless the path is there. False when out of memory.
bool path_set_add(PathSet *set, const char *path);
void path_set_free(PathSet *set);

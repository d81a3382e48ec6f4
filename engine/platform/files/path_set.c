#include "platform/files/path_set.h"

#include <libdeflate.h>
#include <string.h>

enum { FIRST_SLOT_COUNT = 64 };

// The slot that holds the path, or the empty one where it belongs.
static size_t *find_slot(const PathSet *set, const char *path) {
    size_t at = libdeflate_crc32(0, path, strlen(path)) % set->slot_count;
    while (set->slots[at] && strcmp(set->paths.items[set->slots[at] - 1], path) != 0)
        at = (at + 1) % set->slot_count;
    return &set->slots[at];
}

ptrdiff_t path_set_find(const PathSet *set, const char *path) {
    return set->slot_count ? (ptrdiff_t)*find_slot(set, path) - 1 : -1;
}

static bool grow_slots(PathSet *set) {
    size_t count = set->slot_count ? 2 * set->slot_count : FIRST_SLOT_COUNT;
    size_t *slots = memory_allocate_zeroed(count, sizeof *slots);
    if (!slots) return false;
    memory_free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    for (size_t i = 0; i < set->paths.count; i++)
        *find_slot(set, set->paths.items[i]) = i + 1;
    return true;
}

bool path_set_add(PathSet *set, const char *path) {
    if (path_set_find(set, path) >= 0) return true;
    if (2 * set->paths.count >= set->slot_count && !grow_slots(set)) return false;
    char *copy = arena_take(&set->texts, strlen(path) + 1);
    if (!copy || !array_push(&set->paths, memcpy(copy, path, strlen(path) + 1))) return false;
    *find_slot(set, path) = set->paths.count;
    return true;
}

void path_set_free(PathSet *set) {
    arena_free(&set->texts);
    array_free(&set->paths);
    memory_free(set->slots);
    *set = (PathSet){0};
}

// Memory that is handed out in order and taken back all at once. A zeroed Arena is empty.
// Its blocks are kept for reuse, so a steady workload stops allocating. One thread at a time.
#pragma once

#include <stddef.h>

typedef struct {
    struct ArenaBlock *first, *current;
    char *next;
    size_t left; // bytes at `next`
    size_t used; // bytes handed out since the last reset
} Arena;

// Uninitialised and aligned to 16 bytes, or NULL when out of memory.
void *arena_take(Arena *arena, size_t size);
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

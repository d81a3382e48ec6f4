#include "base/arena.h"

#include "base/memory.h"
#include "base/numbers.h"

enum { BLOCK_SIZE = 256 << 10, ALIGNMENT = 16 };

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size;
    char bytes[];
} ArenaBlock;

static bool open_next_block(Arena *arena, size_t size) {
    ArenaBlock **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->size < size) {
        size = MAX(size, BLOCK_SIZE);
        ArenaBlock *block = memory_allocate(1, sizeof *block + size);
        if (!block) return false;
        *block = (ArenaBlock){*link ? (*link)->next : NULL, size};
        memory_free(*link);
        *link = block;
    }
    arena->current = *link;
    arena->next = arena->current->bytes;
    arena->left = arena->current->size;
    return true;
}

void *arena_take(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if ((size > arena->left || !arena->next) && !open_next_block(arena, size)) return NULL;
    void *taken = arena->next;
    arena->next += size;
    arena->left -= size;
    arena->used += size;
    return taken;
}

void arena_reset(Arena *arena) {
    *arena = (Arena){.first = arena->first};
}

void arena_free(Arena *arena) {
    for (ArenaBlock *block = arena->first, *next; block; block = next) {
        next = block->next;
        memory_free(block);
    }
    *arena = (Arena){0};
}

// A hash table from 64-bit keys to indices, in counted memory. A zeroed one is empty.
#pragma once

#include "base/memory.h"

#define NO_INDEX UINT32_MAX

typedef struct {
    struct IndexEntry *entries;
    size_t count, capacity;
} IndexTable;

// NO_INDEX if the key has none.
uint32_t index_table_get(const IndexTable *table, uint64_t key);
// Replaces any that the key had. False when out of memory.
bool index_table_set(IndexTable *table, uint64_t key, uint32_t index);
void index_table_free(IndexTable *table);

// Folds a value into a key.
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15 + 1;
    return hash ^ hash >> 29;
}

static inline uint64_t hash_text(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash_mix(hash, (uint8_t)*text);
    return hash;
}

#include "base/index_table.h"

enum { FIRST_CAPACITY = 64 };

typedef struct IndexEntry {
    uint64_t key;
    uint32_t number; // the index plus 1, so that a zeroed entry is free
} IndexEntry;

static IndexEntry *find(const IndexTable *table, uint64_t key) {
    size_t mask = table->capacity - 1, at = hash_mix(0, key) & mask;
    while (table->entries[at].number && table->entries[at].key != key)
        at = (at + 1) & mask;
    return &table->entries[at];
}

uint32_t index_table_get(const IndexTable *table, uint64_t key) {
    return table->capacity ? find(table, key)->number - 1 : NO_INDEX;
}

static bool grow(IndexTable *table) {
    IndexTable larger = {NULL, table->count,
                         table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.entries = memory_allocate_zeroed(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].number) *find(&larger, table->entries[i].key) = table->entries[i];
    memory_free(table->entries);
    *table = larger;
    return true;
}

bool index_table_set(IndexTable *table, uint64_t key, uint32_t index) {
    if (2 * table->count >= table->capacity && !grow(table)) return false;
    IndexEntry *entry = find(table, key);
    table->count += !entry->number;
    *entry = (IndexEntry){key, index + 1};
    return true;
}

void index_table_free(IndexTable *table) {
    memory_free(table->entries);
    *table = (IndexTable){0};
}

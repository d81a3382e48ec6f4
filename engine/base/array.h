// Growable arrays in counted memory. A zeroed one is empty.
#pragma once

#include "base/memory.h"

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Makes room for `more` items past the count. False, with the array unchanged, when out of memory.
#define array_reserve(array, more)                                                                 \
    ((uint64_t)(more) <= (array)->capacity - (array)->count ||                                     \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (uint64_t)(more),            \
                sizeof(__typeof__(*(array)->items))))

// False when out of memory. The item is evaluated after any growth.
#define array_push(array, ...)                                                                     \
    (array_reserve(array, 1) && ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define array_free(array)                                                                          \
    (memory_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

bool array_grow(void *items_address, size_t *capacity, uint64_t needed, size_t item_size);

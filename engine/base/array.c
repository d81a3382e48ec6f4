#include "base/array.h"

#include "base/numbers.h"

#include <string.h>

bool array_grow(void *items_address, size_t *capacity, uint64_t needed, size_t item_size) {
    if (needed > PTRDIFF_MAX) return false;
    size_t wanted = MAX((size_t)needed, *capacity + *capacity / 2 + 8);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = memory_resize(items, wanted, item_size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}

#include "scene/brush/box_tree.h"

#include "base/numbers.h"
#include "base/sort.h"

enum { BITS_AN_AXIS = 14 };

bool box_tree_add(BoxTree *tree, Extent box, uint32_t item) {
    return array_push(tree, (BoxNode){box, 0, item});
}

static void enclose(Extent *box, const Extent *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = MIN(box->low[axis], other->low[axis]);
        box->high[axis] = MAX(box->high[axis], other->high[axis]);
    }
}

static uint64_t morton_code(const Extent *box, const Extent *whole, float side) {
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        float along = ((box->low[axis] + box->high[axis]) / 2 - whole->low[axis]) / side;
        uint64_t cell = (uint64_t)(CLAMP(along, 0, 1) * ((1 << BITS_AN_AXIS) - 1));
        for (int bit = 0; bit < BITS_AN_AXIS; bit++)
            code |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return code;
}

// Where the highest bit in which the codes differ changes.
static uint32_t find_split(const uint64_t *codes, uint32_t first, uint32_t last) {
    if (codes[first] == codes[last]) return (first + last + 1) / 2;
    uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(codes[first] ^ codes[last]));
    while (last - first > 1) {
        uint32_t middle = (first + last) / 2;
        *(codes[middle] & bit ? &last : &first) = middle;
    }
    return last;
}

static void add_subtree(BoxTree *tree, const BoxNode *leaves, Keyed order, uint32_t first,
                        uint32_t last) {
    BoxNode *node = &tree->items[tree->count++];
    if (first == last) {
        *node = leaves[order.values[first]];
    } else {
        uint32_t split = find_split(order.keys, first, last);
        add_subtree(tree, leaves, order, first, split - 1);
        add_subtree(tree, leaves, order, split, last);
        *node = (BoxNode){node[1].box, 0, NO_INDEX};
        enclose(&node->box, &tree->items[node[1].end].box);
    }
    node->end = (uint32_t)tree->count;
}

bool box_tree_build(BoxTree *tree) {
    uint32_t count = (uint32_t)tree->count;
    if (!count) return true;
    BoxTree built = {memory_allocate(2 * (size_t)count, sizeof(BoxNode)), 0, 2 * (size_t)count};
    uint64_t *keys = memory_allocate(2 * (size_t)count, sizeof *keys);
    uint32_t *values = memory_allocate(2 * (size_t)count, sizeof *values);
    bool good = keys && values && built.items;
    if (good) {
        Extent whole = tree->items[0].box;
        float side = 1;
        for (uint32_t i = 0; i < count; i++)
            enclose(&whole, &tree->items[i].box);
        for (int axis = 0; axis < 3; axis++)
            side = MAX(side, whole.high[axis] - whole.low[axis]);
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = morton_code(&tree->items[i].box, &whole, side);
            values[i] = i;
        }
        Keyed order = {keys, values}, spare = {keys + count, values + count};
        sort_keyed(&order, &spare, count, ((uint64_t)1 << 3 * BITS_AN_AXIS) - 1);
        add_subtree(&built, tree->items, order, 0, count - 1);
        array_free(tree);
        *tree = built;
    } else {
        array_free(&built);
    }
    memory_free(keys);
    memory_free(values);
    return good;
}

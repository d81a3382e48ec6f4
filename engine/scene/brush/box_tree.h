// Finds the boxes that touch a box. It is made for one use, so it is quick to build, by Morton
// order.
#pragma once

#include "base/array.h"
#include "base/index_table.h"

typedef struct {
    float low[3], high[3];
} Extent;

// Its first child follows it, and its second follows the first's subtree.
typedef struct {
    Extent box;
    uint32_t end;  // the node after its subtree
    uint32_t item; // a leaf's, or NO_INDEX
} BoxNode;

typedef ARRAY(BoxNode) BoxTree;

// Add the leaves with this, and then build. Both are false when out of memory.
bool box_tree_add(BoxTree *tree, Extent box, uint32_t item);
bool box_tree_build(BoxTree *tree);

static inline Extent extent_between(const double a[3], const double b[3], double margin) {
    Extent box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (float)((a[axis] < b[axis] ? a[axis] : b[axis]) - margin);
        box.high[axis] = (float)((a[axis] < b[axis] ? b[axis] : a[axis]) + margin);
    }
    return box;
}

static inline bool extents_touch(const Extent *a, const Extent *b) {
    int apart = 0;
    for (int axis = 0; axis < 3; axis++)
        apart |= (a->low[axis] > b->high[axis]) | (b->low[axis] > a->high[axis]);
    return !apart;
}

// The next item that touches the box, or NO_INDEX after the last. `cursor` starts at 0.
static inline uint32_t box_tree_next(const BoxTree *tree, const Extent *box, uint32_t *cursor) {
    while (*cursor < tree->count) {
        const BoxNode *node = &tree->items[*cursor];
        bool touches = extents_touch(&node->box, box);
        *cursor = touches ? *cursor + 1 : node->end;
        if (touches && node->item != NO_INDEX) return node->item;
    }
    return NO_INDEX;
}

// A bounding-volume tree is built for each step and searched against itself. A box has a place at
// the step's start and another at its end, and moves evenly between them as its bodies do. So long
// paths, side by side, do not make large boxes.
#include "scene/collision/contacts.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { FROM_X, FROM_Y, TO_X, TO_Y, Z, AXES };
enum { LEAF_SIZE = 8, DEEPEST_SPLIT = 200 };

// Boxes are this much wider, for their size and place, so that rounding cannot part two bodies.
static const double SLACK = 1e-12;

typedef struct BodyBox {
    double low[AXES], high[AXES];
    uint32_t body;
    bool wanted; // some body in it is
} BodyBox;

// A node's first child comes next after it.
typedef struct BodyNode {
    BodyBox box;
    uint32_t first, count, second_child; // the last is 0 in a leaf
} BodyNode;

static BodyBox make_box(const Body *body, uint32_t index) {
    const double centres[] = {body->from[0], body->from[1], body->to[0], body->to[1]};
    BodyBox box = {
        .low[Z] = body->bottom, .high[Z] = body->top, .body = index, .wanted = body->wanted};
    for (int axis = 0; axis < Z; axis++) {
        double reach = body->radius + SLACK * (body->radius + fabs(centres[axis]));
        box.low[axis] = centres[axis] - reach;
        box.high[axis] = centres[axis] + reach;
    }
    return box;
}

// Fills in the node's box, and finds the axis on which two of its bodies lie farthest apart.
static int measure(BodyNode *node, const BodyBox *boxes, double *middle) {
    BodyBox outer = boxes[0], inner = boxes[0];
    for (const BodyBox *box = boxes + 1; box < boxes + node->count; box++) {
        outer.wanted |= box->wanted;
#pragma GCC unroll 5
        for (int axis = 0; axis < AXES; axis++) {
            outer.low[axis] = MIN(outer.low[axis], box->low[axis]);
            outer.high[axis] = MAX(outer.high[axis], box->high[axis]);
            inner.low[axis] = MAX(inner.low[axis], box->low[axis]);
            inner.high[axis] = MIN(inner.high[axis], box->high[axis]);
        }
    }
    int widest = 0;
    for (int axis = 1; axis < AXES; axis++)
        if (inner.low[axis] - inner.high[axis] > inner.low[widest] - inner.high[widest])
            widest = axis;
    node->box = outer;
    *middle = inner.low[widest] / 2 + inner.high[widest] / 2;
    return widest;
}

// Returns how many boxes begin at or before `middle`, which it puts first.
static uint32_t partition(BodyBox *boxes, uint32_t count, int axis, double middle) {
    for (uint32_t low = 0, high = count;;) {
        while (low < high && boxes[low].low[axis] <= middle)
            low++;
        while (low < high && !(boxes[high - 1].low[axis] <= middle))
            high--;
        if (low == high) return low;
        BodyBox swapped = boxes[low];
        boxes[low++] = boxes[--high];
        boxes[high] = swapped;
    }
}

static bool build(Contacts *contacts, uint32_t first, uint32_t count, int depth) {
    size_t index = contacts->nodes.count;
    BodyBox *boxes = contacts->boxes.items + first;
    BodyNode node = {.first = first, .count = count};
    double middle;
    int axis = measure(&node, boxes, &middle);
    if (!array_push(&contacts->nodes, node)) return false;
    if (count <= LEAF_SIZE) return true;
    uint32_t before = depth < DEEPEST_SPLIT ? partition(boxes, count, axis, middle) : 0;
    if (before == 0 || before == count) before = count / 2;
    if (!build(contacts, first, before, depth + 1)) return false;
    contacts->nodes.items[index].second_child = (uint32_t)contacts->nodes.count;
    return build(contacts, first + before, count - before, depth + 1);
}

// Whether one box lies beyond the other for the whole step.
static inline bool is_beyond(const BodyBox *a, const BodyBox *b) {
    return ((a->low[FROM_X] > b->high[FROM_X]) & (a->low[TO_X] > b->high[TO_X])) |
           ((a->low[FROM_Y] > b->high[FROM_Y]) & (a->low[TO_Y] > b->high[TO_Y])) |
           (a->low[Z] > b->high[Z]);
}

static inline bool may_touch(const BodyBox *a, const BodyBox *b) {
    bool first = is_beyond(a, b), second = is_beyond(b, a);
    return (a->wanted | b->wanted) & !(first | second);
}

// Narrows the time to when a gap that changes evenly is closed.
static void clip_time(double from_gap, double to_gap, double time[2]) {
    if ((from_gap > 0) == (to_gap > 0)) return;
    double closes = from_gap / (from_gap - to_gap);
    if (from_gap > 0 && closes > time[0]) time[0] = closes;
    if (to_gap > 0 && closes < time[1]) time[1] = closes;
}

// Boxes that pass each other may overlap in x at one time, and in y only at another.
static bool overlap_at_once(const BodyBox *a, const BodyBox *b) {
    double time[2] = {0, 1};
    for (int from = FROM_X, to = TO_X; from <= FROM_Y; from++, to++) {
        clip_time(a->low[from] - b->high[from], a->low[to] - b->high[to], time);
        clip_time(b->low[from] - a->high[from], b->low[to] - a->high[to], time);
    }
    return time[0] <= time[1] + SLACK;
}

static bool first_touch(const Body *a, const Body *b, double *time) {
    double x = b->from[0] - a->from[0], y = b->from[1] - a->from[1];
    double dx = b->to[0] - a->to[0] - x, dy = b->to[1] - a->to[1] - y;
    double reach = a->radius + b->radius, gap = x * x + y * y - reach * reach;
    *time = 0;
    if (gap <= 0) return true;
    double closing = -(x * dx + y * dy), root = closing * closing - (dx * dx + dy * dy) * gap;
    if (!(closing > 0 && root >= 0)) return false;
    *time = gap / (closing + sqrt(root));
    return *time <= 1;
}

static bool try_pair(Contacts *contacts, uint32_t a, uint32_t b, Error *error) {
    Contact pair = {.first = MIN(a, b), .second = MAX(a, b)};
    const Body *bodies = contacts->bodies.items;
    if (!first_touch(&bodies[pair.first], &bodies[pair.second], &pair.time)) return true;
    if (contacts->pairs.count == CONTACTS_MAX_PAIRS)
        return fail(error, "more than %d pairs of objects touch", CONTACTS_MAX_PAIRS);
    return array_push(&contacts->pairs, pair) || fail_memory(error);
}

static bool search_leaves(Contacts *contacts, const BodyNode *a, const BodyNode *b, Error *error) {
    const BodyBox *boxes = contacts->boxes.items;
    for (uint32_t i = a->first; i < a->first + a->count; i++) {
        if (a != b && !may_touch(&boxes[i], &b->box)) continue;
        for (uint32_t j = a == b ? i + 1 : b->first; j < b->first + b->count; j++)
            if (may_touch(&boxes[i], &boxes[j]) &&
                !try_pair(contacts, boxes[i].body, boxes[j].body, error))
                return false;
    }
    return true;
}

// Finds the pairs with a body under each node. The two may be one.
static bool search(Contacts *contacts, const BodyNode *a, const BodyNode *b, Error *error) {
    if (!may_touch(&a->box, &b->box) || !overlap_at_once(&a->box, &b->box)) return true;
    const BodyNode *larger = a->count < b->count ? b : a, *other = larger == a ? b : a;
    if (!larger->second_child) return search_leaves(contacts, a, b, error);
    const BodyNode *first = larger + 1, *second = &contacts->nodes.items[larger->second_child];
    if (a != b)
        return search(contacts, first, other, error) && search(contacts, second, other, error);
    return search(contacts, first, first, error) && search(contacts, second, second, error) &&
           search(contacts, first, second, error);
}

static int compare_pairs(const void *first, const void *second) {
    const Contact *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

bool contacts_find(Contacts *contacts, Error *error) {
    uint32_t count = (uint32_t)contacts->bodies.count;
    contacts->pairs.count = contacts->nodes.count = 0;
    if (count < 2) return true;
    if (!array_reserve(&contacts->boxes, count)) return fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        contacts->boxes.items[i] = make_box(&contacts->bodies.items[i], i);
    if (!build(contacts, 0, count, 0)) return fail_memory(error);
    if (!search(contacts, contacts->nodes.items, contacts->nodes.items, error)) return false;
    if (contacts->pairs.count)
        qsort(contacts->pairs.items, contacts->pairs.count, sizeof(Contact), compare_pairs);
    return true;
}

void contacts_free(Contacts *contacts) {
    array_free(&contacts->bodies);
    array_free(&contacts->pairs);
    array_free(&contacts->boxes);
    array_free(&contacts->nodes);
}

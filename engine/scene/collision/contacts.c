// Boxes around the bodies' paths are sorted along x, dealt into horizontal bands, and swept within
// each band. The bands' height follows the mean box, and they repeat up the plane, so neither a
// huge body nor a distant one slows the rest.
#include "scene/collision/contacts.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { BANDS = 256 };

typedef struct BodyBox {
    double left, right, low, high;
    uint32_t body;
    uint16_t first_band, band_count;
} BodyBox;

static int compare_boxes(const void *first, const void *second) {
    const BodyBox *a = first, *b = second;
    return (a->left > b->left) - (a->left < b->left);
}

static int compare_pairs(const void *first, const void *second) {
    const Contact *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

// Returns the boxes' mean height.
static double make_boxes(const Body *bodies, uint32_t count, BodyBox *boxes) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = &bodies[i];
        boxes[i] = (BodyBox){.left = MIN(body->from[0], body->to[0]) - body->radius,
                             .right = MAX(body->from[0], body->to[0]) + body->radius,
                             .low = MIN(body->from[1], body->to[1]) - body->radius,
                             .high = MAX(body->from[1], body->to[1]) + body->radius,
                             .body = i};
        total += boxes[i].high - boxes[i].low;
    }
    qsort(boxes, count, sizeof *boxes, compare_boxes);
    return total / count;
}

// Never less for a greater y.
static int64_t band_number(double y, double scale) {
    return (int64_t)(CLAMP(y * scale, -0x1p40, 0x1p40) + 0x1p40);
}

static bool deal_boxes(Contacts *contacts, size_t count, double band_height) {
    BodyBox *boxes = contacts->boxes.items;
    uint32_t *ends = contacts->band_ends.items;
    double scale = CLAMP(1 / band_height, 0, 1e30);
    uint32_t sizes[BANDS] = {0}, total = 0;
    for (BodyBox *box = boxes; box < boxes + count; box++) {
        int64_t first = band_number(box->low, scale);
        box->first_band = (uint16_t)(first % BANDS);
        box->band_count = (uint16_t)MIN(band_number(box->high, scale) - first + 1, BANDS);
        for (int i = 0; i < box->band_count; i++)
            sizes[(box->first_band + i) % BANDS]++;
    }
    for (int band = 0; band < BANDS; band++) {
        ends[band] = total;
        total += sizes[band];
    }
    if (!array_reserve(&contacts->band_boxes, total)) return false;
    for (uint32_t box = 0; box < count; box++)
        for (int i = 0; i < boxes[box].band_count; i++)
            contacts->band_boxes.items[ends[(boxes[box].first_band + i) % BANDS]++] = box;
    return true;
}

static bool first_touch(const Body *a, const Body *b, double *time) {
    if (a->bottom > b->top || b->bottom > a->top) return false;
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

static bool sweep_band(Contacts *contacts, int band, Error *error) {
    const BodyBox *boxes = contacts->boxes.items;
    const uint32_t *list = contacts->band_boxes.items, *ends = contacts->band_ends.items;
    for (uint32_t i = band ? ends[band - 1] : 0, end = ends[band]; i < end; i++) {
        const BodyBox *a = &boxes[list[i]];
        for (uint32_t j = i + 1; j < end && boxes[list[j]].left <= a->right; j++) {
            const BodyBox *b = &boxes[list[j]];
            if (a->low > b->high || b->low > a->high) continue;
            // Two boxes may share several bands: they count in the one where their overlap begins.
            if ((a->low > b->low ? a : b)->first_band != band) continue;
            if (!try_pair(contacts, a->body, b->body, error)) return false;
        }
    }
    return true;
}

bool contacts_find(Contacts *contacts, Error *error) {
    uint32_t count = (uint32_t)contacts->bodies.count;
    contacts->pairs.count = 0;
    if (count < 2) return true;
    if (!array_reserve(&contacts->boxes, count) || !array_reserve(&contacts->band_ends, BANDS))
        return fail_memory(error);
    double mean_height = make_boxes(contacts->bodies.items, count, contacts->boxes.items);
    if (!deal_boxes(contacts, count, 2 * mean_height)) return fail_memory(error);
    for (int band = 0; band < BANDS; band++)
        if (!sweep_band(contacts, band, error)) return false;
    if (contacts->pairs.count)
        qsort(contacts->pairs.items, contacts->pairs.count, sizeof(Contact), compare_pairs);
    return true;
}

void contacts_free(Contacts *contacts) {
    array_free(&contacts->bodies);
    array_free(&contacts->pairs);
    array_free(&contacts->boxes);
    array_free(&contacts->band_ends);
    array_free(&contacts->band_boxes);
}

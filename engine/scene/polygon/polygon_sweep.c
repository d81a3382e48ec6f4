// A line sweeps from left to right. Each span of it that is inside the polygon trails a chain of
// corners that are not convex, and a new corner at an end of a chain clips those that it makes
// convex. No clipped triangle turns right, so if nothing is left over they cover the polygon once.
#include "scene/polygon/polygon_sweep.h"

#include "base/memory.h"

#include <stdlib.h>

// A corner in a ring of what is still to be clipped. A diagonal copies both of its ends.
typedef struct Link {
    SweepCorner corner;
    struct Link *previous, *next;
    bool passed;
} Link;

// Edge i runs from corner i to the next. The spans are a splay tree, from the lowest up.
typedef struct Span {
    uint32_t lower_edge, upper_edge;
    Link *latest; // of its chain
    struct Span *parent, *children[2];
} Span;

// Where corners coincide, spans must end before others begin.
typedef enum { CONTINUES, SPLITS, OPENS } Role;

typedef struct {
    Point point;
    Role role;
    uint32_t corner;
} Event;

typedef struct {
    const SweepCorner *corners;
    uint32_t count;
    Event *events;
    Link *links, *spare_link; // each corner's own is at its index
    Span *spare_span, *root;
    Span **span_of_edge;
    uint32_t (*triangles)[3];
    uint32_t triangle_count;
} Sweep;

static uint32_t before(const Sweep *sweep, uint32_t corner) {
    return (corner ? corner : sweep->count) - 1;
}

static uint32_t after(const Sweep *sweep, uint32_t corner) {
    return corner + 1 < sweep->count ? corner + 1 : 0;
}

static bool comes_first(Point a, Point b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static int compare_events(const void *first, const void *second) {
    const Event *a = first, *b = second;
    if (comes_first(a->point, b->point)) return -1;
    if (comes_first(b->point, a->point)) return 1;
    if (a->role != b->role) return a->role < b->role ? -1 : 1;
    return (a->corner > b->corner) - (a->corner < b->corner);
}

static int side_of_parent(const Span *span) {
    return span->parent->children[1] == span;
}

static void adopt(Span *parent, int side, Span *child) {
    if (parent) parent->children[side] = child;
    if (child) child->parent = parent;
}

static void rotate_up(Span *span) {
    Span *parent = span->parent;
    int side = side_of_parent(span);
    adopt(parent->parent, parent->parent && side_of_parent(parent), span);
    adopt(parent, side, span->children[!side]);
    adopt(span, !side, parent);
}

static void make_root(Sweep *sweep, Span *span) {
    while (span->parent) {
        if (span->parent->parent)
            rotate_up(side_of_parent(span) == side_of_parent(span->parent) ? span->parent : span);
        rotate_up(span);
    }
    sweep->root = span;
}

static void remove_span(Sweep *sweep, Span *span) {
    make_root(sweep, span);
    Span *below = span->children[0], *above = span->children[1];
    sweep->root = above;
    adopt(NULL, 0, below ? below : above);
    if (!below) return;
    while (below->children[1])
        below = below->children[1];
    make_root(sweep, below);
    adopt(below, 1, above);
}

// A corner that is on the edge goes by the way that it came from.
static bool is_above(const Sweep *sweep, uint32_t corner, uint32_t edge) {
    Point from = sweep->corners[edge].point, to = sweep->corners[after(sweep, edge)].point;
    double side = turn(from, to, sweep->corners[corner].point);
    return (side != 0 ? side : turn(from, to, sweep->corners[before(sweep, corner)].point)) > 0;
}

// Adds a span whose lower edge starts at the corner, and finds the next one down, or NULL.
static Span *add_span(Sweep *sweep, uint32_t corner, Span **below) {
    Span *span = sweep->spare_span++, *parent = NULL;
    int side = 0;
    *below = NULL;
    for (Span *at = sweep->root; at; at = at->children[side]) {
        parent = at;
        side = is_above(sweep, corner, at->lower_edge);
        if (side) *below = at;
    }
    *span = (Span){.lower_edge = corner, .latest = &sweep->links[corner]};
    sweep->span_of_edge[corner] = span;
    adopt(parent, side, span);
    make_root(sweep, span);
    return span;
}

static void set_upper_edge(Sweep *sweep, Span *span, uint32_t edge) {
    span->upper_edge = edge;
    sweep->span_of_edge[edge] = span;
}

static void join(Link *first, Link *second) {
    first->next = second;
    second->previous = first;
}

// `beyond` is the link's neighbour on the side away from the corner in hand.
static bool try_clip(Sweep *sweep, const Link *link, const Link *beyond) {
    const SweepCorner *a = &link->previous->corner, *b = &link->corner, *c = &link->next->corner;
    if (!link->passed || !beyond->passed || sweep->triangle_count == sweep->count - 2 ||
        !(turn(a->point, b->point, c->point) > 0 || doubles_back(a->point, b->point, c->point)))
        return false;
    uint32_t *triangle = sweep->triangles[sweep->triangle_count++];
    triangle[0] = a->number;
    triangle[1] = b->number;
    triangle[2] = c->number;
    join(link->previous, link->next);
    return true;
}

static void clip_around(Sweep *sweep, Link *link) {
    while (try_clip(sweep, link->previous, link->previous->previous) ||
           try_clip(sweep, link->next, link->next->next))
        continue;
    link->passed = true;
}

// Both of the corner's edges are still to come. If it points into a span, a diagonal to that span's
// latest corner divides the chain.
static bool begin_edges(Sweep *sweep, const Event *event) {
    Span *below, *span = add_span(sweep, event->corner, &below);
    uint32_t arriving = before(sweep, event->corner);
    if (event->role != SPLITS) {
        set_upper_edge(sweep, span, arriving);
        return true;
    }
    if (!below) return false;
    set_upper_edge(sweep, span, below->upper_edge);
    set_upper_edge(sweep, below, arriving);
    Link *link = span->latest, *link_copy = sweep->spare_link++;
    Link *far = below->latest, *far_copy = sweep->spare_link++;
    *link_copy = *link;
    *far_copy = *far;
    join(link->previous, link_copy);
    join(link_copy, far_copy);
    join(far_copy, far->next);
    join(far, link);
    below->latest = link_copy;
    clip_around(sweep, link_copy);
    return true;
}

// False if the polygon is found to cross itself.
static bool pass_corner(Sweep *sweep, const Event *event) {
    uint32_t leaving = event->corner, arriving = before(sweep, leaving);
    Link *link = &sweep->links[leaving];
    Span *above = sweep->span_of_edge[arriving], *below = sweep->span_of_edge[leaving];
    if (!above && !below) {
        if (!begin_edges(sweep, event)) return false;
    } else if (!below) {
        above->lower_edge = leaving;
        above->latest = link;
        sweep->span_of_edge[leaving] = above;
    } else {
        set_upper_edge(sweep, below, above ? above->upper_edge : arriving);
        below->latest = link;
        if (above) remove_span(sweep, above);
    }
    clip_around(sweep, link);
    bool closes = above && above == below;
    return !closes || link->next == link->previous;
}

// Returns how many corners begin a span.
static size_t prepare(Sweep *sweep) {
    size_t span_count = 0;
    for (uint32_t i = 0; i < sweep->count; i++) {
        uint32_t previous = before(sweep, i), next = after(sweep, i);
        Point a = sweep->corners[previous].point, b = sweep->corners[i].point,
              c = sweep->corners[next].point;
        bool begins = !comes_first(a, b) && !comes_first(c, b);
        sweep->events[i] = (Event){b, !begins ? CONTINUES : turn(a, b, c) > 0 ? OPENS : SPLITS, i};
        span_count += begins;
    }
    qsort(sweep->events, sweep->count, sizeof *sweep->events, compare_events);
    return span_count;
}

static SweepResult run(Sweep *sweep) {
    sweep->spare_link = sweep->links + sweep->count;
    for (uint32_t i = 0; i < sweep->count; i++)
        sweep->links[i] = (Link){sweep->corners[i], &sweep->links[before(sweep, i)],
                                 &sweep->links[after(sweep, i)], false};
    for (uint32_t i = 0; i < sweep->count; i++)
        if (!pass_corner(sweep, &sweep->events[i])) return SWEEP_CROSSED;
    return sweep->triangle_count == sweep->count - 2 ? SWEEP_DONE : SWEEP_CROSSED;
}

SweepResult polygon_sweep(const SweepCorner *corners, uint32_t count, uint32_t (*triangles)[3]) {
    Sweep sweep = {corners, count, memory_allocate(count, sizeof(Event)), .triangles = triangles};
    if (!sweep.events) return SWEEP_OUT_OF_MEMORY;
    size_t span_count = prepare(&sweep);
    Span *spans = sweep.spare_span = memory_allocate(span_count, sizeof *spans);
    sweep.links = memory_allocate(count + 2 * span_count, sizeof *sweep.links);
    sweep.span_of_edge = memory_allocate_zeroed(count, sizeof(Span *));
    SweepResult result =
        spans && sweep.links && sweep.span_of_edge ? run(&sweep) : SWEEP_OUT_OF_MEMORY;
    memory_free(sweep.events);
    memory_free(spans);
    memory_free(sweep.links);
    memory_free(sweep.span_of_edge);
    return result;
}

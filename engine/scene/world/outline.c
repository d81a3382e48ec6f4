// Edges are cut wherever another ends on them or crosses them, so that any two stretches are the
// same or apart. A ray from each stretch then counts the sectors around it. A tree of the edges
// keeps both steps from comparing all with all. A ray crosses a ring that lies wholly ahead of it
// an even number of times, so it passes over those.
#include "scene/world/outline.h"

#include <stdlib.h>

static const double STEPS_IN_A_UNIT = 1e6;
static const double TOUCHING = 1e-5; // a corner this near to an edge is on it

enum { SPARE_WORK = 1 << 24, WORK_AN_EDGE = 256 };

typedef struct {
    double x, y, fraction;
} Cut;

typedef struct {
    Segment segment; // ascending
    int32_t edge;
} Stretch;

typedef struct {
    Outlines *outlines;
    Bsp *tree;
    ARRAY(Cut) cuts; // of one edge
    ARRAY(Stretch) stretches;
    ARRAY(int32_t) toggled;   // the sectors that may be odd
    bool *odd;                // for each sector
    bool *is_here;            // for each edge: it runs along the stretch in hand
    double (*ring_starts)[2]; // for each edge: the least x and y of its ring
    int axis;      // of the rays in hand; the tree's bounds are the pieces' shadows for it
    uint64_t work; // pieces visited
} Tracer;

static double rounded(double coordinate) {
    return round(coordinate * STEPS_IN_A_UNIT) / STEPS_IN_A_UNIT;
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_cuts(const void *a, const void *b) {
    return compare_numbers(((const Cut *)a)->fraction, ((const Cut *)b)->fraction);
}

static int compare_segments(const Segment *a, const Segment *b) {
    if (a->x1 != b->x1) return compare_numbers(a->x1, b->x1);
    if (a->y1 != b->y1) return compare_numbers(a->y1, b->y1);
    return a->x2 != b->x2 ? compare_numbers(a->x2, b->x2) : compare_numbers(a->y2, b->y2);
}

static int compare_stretches(const void *first, const void *second) {
    const Stretch *a = first, *b = second;
    int order = compare_segments(&a->segment, &b->segment);
    return order ? order : a->edge - b->edge;
}

static int32_t first_edge(const Border *border) {
    return (int32_t)MIN((uint32_t)border->edges[0], (uint32_t)border->edges[1]);
}

static int compare_borders(const void *first, const void *second) {
    const Border *a = first, *b = second;
    int order = first_edge(a) - first_edge(b);
    return order ? order : compare_segments(&a->segment, &b->segment);
}

static Segment ascending(const Segment *line) {
    return segment_is_ascending(line) ? *line : segment_reversed(line);
}

static bool add_cut(Tracer *tracer, const Segment *edge, double x, double y) {
    double fraction = segment_fraction(edge, x, y);
    return fraction <= 0 || fraction >= 1 || array_push(&tracer->cuts, (Cut){x, y, fraction});
}

static bool straddles(const Segment *line, const Segment *other) {
    double start = segment_side(line, other->x1, other->y1);
    double end = segment_side(line, other->x2, other->y2);
    return start * end < 0 && MIN(fabs(start), fabs(end)) > TOUCHING * segment_length(line);
}

static bool cut_by(Tracer *tracer, const Segment *edge, const Segment *other) {
    if (straddles(edge, other) && straddles(other, edge)) {
        // Worked out alike for both edges.
        const Segment *a = compare_segments(edge, other) < 0 ? edge : other;
        const Segment *b = a == edge ? other : edge;
        double start = segment_side(b, a->x1, a->y1);
        double share = start / (start - segment_side(b, a->x2, a->y2));
        return add_cut(tracer, edge, rounded(a->x1 + share * (a->x2 - a->x1)),
                       rounded(a->y1 + share * (a->y2 - a->y1)));
    }
    return (segment_distance(edge, other->x1, other->y1) > TOUCHING ||
            add_cut(tracer, edge, other->x1, other->y1)) &&
           (segment_distance(edge, other->x2, other->y2) > TOUCHING ||
            add_cut(tracer, edge, other->x2, other->y2));
}

static bool add_stretches(Tracer *tracer, int32_t index) {
    const Edge *edges = tracer->outlines->edges.items;
    Segment edge = ascending(&edges[index].segment);
    if (segment_length(&edge) == 0) return true;
    double box[4];
    segment_box(&edge, TOUCHING, box);
    tracer->cuts.count = 0;
    BspWalk walk = bsp_walk_box(tracer->tree, box);
    for (const BspPiece *piece; (piece = bsp_box_next(&walk)); tracer->work++) {
        Segment other = ascending(&edges[piece->wall].segment);
        if (segment_may_touch(&piece->segment, box) && !cut_by(tracer, &edge, &other)) return false;
    }
    if (!array_push(&tracer->cuts, (Cut){edge.x2, edge.y2, 1})) return false;
    qsort(tracer->cuts.items, tracer->cuts.count, sizeof(Cut), compare_cuts);
    for (size_t i = 0; i < tracer->cuts.count; i++) {
        Segment part = {edge.x1, edge.y1, tracer->cuts.items[i].x, tracer->cuts.items[i].y};
        if (segment_length(&part) == 0) continue;
        if (!array_push(&tracer->stretches, (Stretch){ascending(&part), index})) return false;
        edge.x1 = part.x2;
        edge.y1 = part.y2;
    }
    return true;
}

static bool toggle(Tracer *tracer, int32_t edge) {
    int32_t sector = tracer->outlines->edges.items[edge].sector;
    tracer->odd[sector] = !tracer->odd[sector];
    return array_push(&tracer->toggled, sector);
}

// Of two of one size, the later wins.
static int32_t smallest_odd_sector(const Tracer *tracer) {
    const double *areas = tracer->outlines->areas.items;
    int32_t best = NO_SECTOR;
    for (size_t i = 0; i < tracer->toggled.count; i++) {
        int32_t sector = tracer->toggled.items[i];
        if (tracer->odd[sector] && (best == NO_SECTOR || areas[sector] < areas[best] ||
                                    (areas[sector] == areas[best] && sector > best)))
            best = sector;
    }
    return best;
}

static void find_ring_starts(Tracer *tracer) {
    const Edge *edges = tracer->outlines->edges.items;
    size_t count = tracer->outlines->edges.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double x = INFINITY, y = INFINITY;
        for (bool closed = false; end < count && !closed; end++) {
            const Segment *edge = &edges[end].segment;
            x = MIN(x, edge->x1);
            y = MIN(y, edge->y1);
            closed = edge->x2 == edges[first].segment.x1 && edge->y2 == edges[first].segment.y1;
        }
        for (size_t i = first; i < end; i++) {
            tracer->ring_starts[i][0] = x - 2 * TOUCHING;
            tracer->ring_starts[i][1] = y - 2 * TOUCHING;
        }
    }
}

// The points whose rays along `axis` must count the piece.
static bool find_shadow(const void *context, const BspPiece *piece, double box[4]) {
    const Tracer *tracer = context;
    int axis = tracer->axis;
    segment_box(&piece->segment, 0, box);
    box[axis] = tracer->ring_starts[piece->wall][axis];
    box[axis + 2] += 2 * TOUCHING;
    return box[1 - axis] < box[3 - axis];
}

static bool holds_origin(void *context, const float bounds[4]) {
    const double *origin = context;
    return bounds[0] <= origin[0] && bounds[1] <= origin[1] && bounds[2] >= origin[0] &&
           bounds[3] >= origin[1];
}

// Toggles the sectors of the edges that a ray from the stretch's middle crosses. It goes along
// +x from a steep stretch, and along +y from another.
static bool cast_ray(Tracer *tracer, const Segment *stretch, bool steep) {
    double x = (stretch->x1 + stretch->x2) / 2, y = (stretch->y1 + stretch->y2) / 2;
    const double box[] = {x, y, steep ? 2 * BSP_MAX_COORDINATE : x,
                          steep ? y : 2 * BSP_MAX_COORDINATE};
    BspWalk walk = bsp_walk_box(tracer->tree, box);
    walk.may_show = holds_origin;
    for (const BspPiece *piece; (piece = bsp_walk_next(&walk)); tracer->work++) {
        if (box[tracer->axis] < tracer->ring_starts[piece->wall][tracer->axis]) continue;
        const Segment *line = &piece->segment;
        bool starts_left = steep ? line->y1 > y : line->x1 < x;
        bool ends_left = steep ? line->y2 > y : line->x2 < x;
        if (starts_left == ends_left || tracer->is_here[piece->wall]) continue;
        if ((segment_side(line, x, y) > 0) == ends_left && !toggle(tracer, piece->wall))
            return false;
    }
    return true;
}

// The `count` stretches are all in one place. It leaves them alone if their ray takes the other
// axis.
static bool add_border(Tracer *tracer, const Stretch *stretches, size_t count) {
    Segment line = stretches->segment;
    bool steep = fabs(line.y2 - line.y1) > line.x2 - line.x1;
    if (steep != (tracer->axis == 0)) return true;
    if (steep && line.y2 > line.y1) line = segment_reversed(&line); // so the ray is in front
    for (size_t i = 0; i < count; i++)
        tracer->is_here[stretches[i].edge] = true;
    if (!cast_ray(tracer, &line, steep)) return false;
    int32_t front = smallest_odd_sector(tracer);
    for (size_t i = 0; i < count; i++) {
        tracer->is_here[stretches[i].edge] = false;
        if (!toggle(tracer, stretches[i].edge)) return false;
    }
    int32_t back = smallest_odd_sector(tracer);
    while (tracer->toggled.count)
        tracer->odd[tracer->toggled.items[--tracer->toggled.count]] = false;
    if (front == back) return true;

    Border border = {line, {front, back}, {-1, -1}};
    if (front == NO_SECTOR) border = (Border){segment_reversed(&line), {back, front}, {-1, -1}};
    for (size_t i = 0; i < count; i++)
        for (int side = 0; side < 2; side++)
            if (tracer->outlines->edges.items[stretches[i].edge].sector == border.sectors[side])
                border.edges[side] = stretches[i].edge;
    return array_push(&tracer->outlines->borders, border);
}

static bool check_work(const Tracer *tracer, Error *error) {
    return tracer->work <= SPARE_WORK + WORK_AN_EDGE * tracer->outlines->edges.count ||
           fail(error, "the sectors nest, wind or overlap too often to be traced");
}

static bool add_borders(Tracer *tracer, Error *error) {
    const Stretch *stretches = tracer->stretches.items;
    size_t count = tracer->stretches.count;
    bsp_set_bounds(tracer->tree, find_shadow, tracer);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_segments(&stretches[first].segment, &stretches[end].segment))
            end++;
        if (!add_border(tracer, stretches + first, end - first)) return fail_memory(error);
        if (!check_work(tracer, error)) return false;
    }
    return true;
}

static bool trace(Tracer *tracer, Error *error) {
    Outlines *outlines = tracer->outlines;
    tracer->odd = memory_allocate_zeroed(outlines->areas.count, sizeof(bool));
    tracer->is_here = memory_allocate_zeroed(outlines->edges.count, sizeof(bool));
    tracer->ring_starts = memory_allocate(outlines->edges.count, sizeof *tracer->ring_starts);
    if (!tracer->odd || !tracer->is_here || !tracer->ring_starts) return fail_memory(error);
    find_ring_starts(tracer);
    bsp_sort_lines(tracer->tree);
    for (size_t i = 0; i < outlines->edges.count; i++) {
        if (!add_stretches(tracer, (int32_t)i)) return fail_memory(error);
        if (!check_work(tracer, error)) return false;
        if (tracer->stretches.count > BSP_MAX_WALLS)
            return fail(error, "the sectors make more than %d walls", BSP_MAX_WALLS);
    }
    if (tracer->stretches.count)
        qsort(tracer->stretches.items, tracer->stretches.count, sizeof(Stretch), compare_stretches);
    for (tracer->axis = 0; tracer->axis < 2; tracer->axis++)
        if (!add_borders(tracer, error)) return false;
    if (outlines->borders.count)
        qsort(outlines->borders.items, outlines->borders.count, sizeof(Border), compare_borders);
    return true;
}

bool outlines_find_borders(Outlines *outlines, Error *error) {
    for (size_t i = 0; i < outlines->edges.count; i++) {
        Segment *edge = &outlines->edges.items[i].segment;
        *edge =
            (Segment){rounded(edge->x1), rounded(edge->y1), rounded(edge->x2), rounded(edge->y2)};
    }
    Tracer tracer = {.outlines = outlines,
                     .tree = bsp_build((const Segment *)outlines->edges.items,
                                       outlines->edges.count, sizeof(Edge), BSP_SPLIT_BEST, error)};
    bool traced = tracer.tree && trace(&tracer, error);
    shared_release(tracer.tree);
    array_free(&tracer.cuts);
    array_free(&tracer.stretches);
    array_free(&tracer.toggled);
    memory_free(tracer.odd);
    memory_free(tracer.is_here);
    memory_free(tracer.ring_starts);
    return traced;
}

void outlines_free(Outlines *outlines) {
    array_free(&outlines->edges);
    array_free(&outlines->areas);
    array_free(&outlines->borders);
}

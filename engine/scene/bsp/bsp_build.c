// Builds a tree without recursion. The lists that still wait for a node lie end to end in one
// array, and the last of them is divided in place, keeping its order.
#include "base/array.h"
#include "base/numbers.h"
#include "scene/bsp/bsp_splitter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ON_LINE = 0, FRONT = 1, BACK = 2, ACROSS = FRONT | BACK };
enum { LARGEST_CONVEX_LEAF = 16 };

// Of the largest coordinate: far above the rounding of a cut, and far below what can be seen.
static const double TOLERANCE = 0x1p-44;
// Tests of a piece against a line. Only a chain of some 100,000 first-wall nodes comes near it.
static const uint64_t MOST_WORK = 6000000000;

typedef struct {
    size_t start; // in `waiting`; it ends where the next list starts
    int32_t parent;
    uint32_t depth;
    bool in_front;
} List;

typedef struct {
    const char *walls;
    size_t stride;
    double tolerance;
    SplitTrial *trial; // NULL for the first-wall builder
    ARRAY(BspPiece) waiting, fronts, pieces;
    ARRAY(uint8_t) sides;
    ARRAY(List) lists;
    ARRAY(BspNode) nodes;
    uint32_t split_count, depth;
    uint64_t work;
} Builder;

// A cut piece is short and rounded, so lines are taken from whole walls.
static const Segment *whole_wall(const Builder *builder, size_t wall) {
    return (const Segment *)(builder->walls + wall * builder->stride);
}

static inline int side_of(const Segment *line, double margin, const Segment *piece) {
    double start = segment_side(line, piece->x1, piece->y1);
    double end = segment_side(line, piece->x2, piece->y2);
    return (MAX(start, end) > margin ? FRONT : 0) | (MIN(start, end) < -margin ? BACK : 0);
}

static bool is_convex(const Builder *builder, const BspPiece *pieces, size_t count) {
    if (!builder->trial || count > LARGEST_CONVEX_LEAF) return false;
    for (size_t i = 0; i < count; i++) {
        const Segment *line = whole_wall(builder, pieces[i].wall);
        double margin = builder->tolerance * segment_rough_length(line);
        for (size_t j = 0; j < count; j++)
            if (side_of(line, margin, &pieces[j].segment) & BACK) return false;
    }
    return true;
}

// Fills `sides`, and counts the pieces of each kind.
static void classify(Builder *builder, Segment line, const BspPiece *pieces, size_t count,
                     size_t tally[4]) {
    double margin = builder->tolerance * segment_rough_length(&line);
    uint8_t *sides = builder->sides.items;
    size_t front = 0, back = 0, across = 0;
    for (size_t i = 0; i < count; i++) {
        int side = side_of(&line, margin, &pieces[i].segment);
        sides[i] = (uint8_t)side;
        front += side == FRONT;
        back += side == BACK;
        across += side == ACROSS;
    }
    const size_t counts[] = {count - front - back - across, front, back, across};
    memcpy(tally, counts, sizeof counts);
    builder->work += count;
}

// Classifies the pieces by the line that it returns. Both sides get fewer pieces than there were.
static Segment choose_line(Builder *builder, const BspPiece *pieces, size_t count,
                           size_t tally[4]) {
    SplitChoice choice = {0, ALONG_PIECE};
    if (builder->trial) choice = bsp_choose_split(pieces, count, builder->trial);
    if (choice.course != ALONG_PIECE) {
        double x = pieces[choice.piece].segment.x1, y = pieces[choice.piece].segment.y1;
        Segment line = {x, y, x + (choice.course == ALONG_X), y + (choice.course == ALONG_Y)};
        classify(builder, line, pieces, count, tally);
        if (tally[FRONT] && tally[BACK]) return line;
    }
    Segment line = *whole_wall(builder, pieces[choice.piece].wall);
    classify(builder, line, pieces, count, tally);
    tally[builder->sides.items[choice.piece]]--; // on its own line, however it was rounded
    tally[builder->sides.items[choice.piece] = ON_LINE]++;
    return line;
}

// Both sides of a two-sided wall get the same point. It is exact wherever a double can hold it and
// the coordinates are modest whole numbers, since the division comes last.
static void cut(const Segment *line, BspPiece piece, BspPiece *front, BspPiece *back) {
    Segment wall = piece.segment;
    if (!segment_is_ascending(&wall)) wall = segment_reversed(&wall);
    double start = segment_side(line, wall.x1, wall.y1), end = segment_side(line, wall.x2, wall.y2);
    double x = wall.x1 + (wall.x2 - wall.x1) * start / (start - end);
    double y = wall.y1 + (wall.y2 - wall.y1) * start / (start - end);
    if (line->x1 == line->x2) x = line->x1;
    if (line->y1 == line->y2) y = line->y1;
    bool starts_in_front = segment_side(line, piece.segment.x1, piece.segment.y1) > 0;
    BspPiece *head = starts_in_front ? front : back, *tail = starts_in_front ? back : front;
    *head = *tail = piece;
    head->segment.x2 = tail->segment.x1 = x;
    head->segment.y2 = tail->segment.y1 = y;
}

// Leaves the back list and then the front list in place of the last one.
static bool divide(Builder *builder, const List *list, BspNode *node) {
    size_t count = builder->waiting.count - list->start, tally[4];
    if (!array_reserve(&builder->sides, count)) return false;
    node->line = choose_line(builder, builder->waiting.items + list->start, count, tally);
    size_t fronts = tally[FRONT] + tally[ACROSS], backs = tally[BACK] + tally[ACROSS];
    if (!array_reserve(&builder->waiting, tally[ACROSS]) || !array_reserve(&builder->lists, 2) ||
        !array_reserve(&builder->fronts, fronts) ||
        !array_reserve(&builder->pieces, tally[ON_LINE]))
        return false;

    BspPiece *pieces = builder->waiting.items + list->start;
    BspPiece *next[] = {[ON_LINE] = builder->pieces.items + builder->pieces.count,
                        [FRONT] = backs ? builder->fronts.items : pieces,
                        [BACK] = pieces};
    for (size_t i = 0; i < count; i++) {
        int side = builder->sides.items[i];
        if (side == ACROSS)
            cut(&node->line, pieces[i], next[FRONT]++, next[BACK]++);
        else
            *next[side]++ = pieces[i];
    }
    if (backs && fronts) memcpy(pieces + backs, builder->fronts.items, fronts * sizeof *pieces);
    builder->waiting.count = list->start + backs + fronts;
    builder->pieces.count += tally[ON_LINE];
    builder->split_count += tally[ACROSS];

    List child = {list->start, (int32_t)builder->nodes.count, list->depth + 1, false};
    if (backs) builder->lists.items[builder->lists.count++] = child;
    child.start += backs;
    child.in_front = true;
    if (fronts) builder->lists.items[builder->lists.count++] = child;
    return true;
}

static bool make_leaf(Builder *builder, const List *list, BspNode *node) {
    const BspPiece *pieces = builder->waiting.items + list->start;
    size_t count = builder->waiting.count - list->start;
    if (!array_reserve(&builder->pieces, count)) return false;
    memcpy(builder->pieces.items + builder->pieces.count, pieces, count * sizeof *pieces);
    builder->pieces.count += count;
    builder->waiting.count = list->start;
    node->line = *whole_wall(builder, pieces->wall);
    return true;
}

static bool add_node(Builder *builder) {
    List list = builder->lists.items[--builder->lists.count];
    BspNode node = {.front = BSP_NONE,
                    .back = BSP_NONE,
                    .parent = list.parent,
                    .first_piece = (uint32_t)builder->pieces.count,
                    .convex = is_convex(builder, builder->waiting.items + list.start,
                                        builder->waiting.count - list.start)};
    if (!(node.convex ? make_leaf : divide)(builder, &list, &node)) return false;
    node.piece_count = (uint32_t)builder->pieces.count - node.first_piece;
    if (list.parent != BSP_NONE) {
        BspNode *parent = &builder->nodes.items[list.parent];
        *(list.in_front ? &parent->front : &parent->back) = (int32_t)builder->nodes.count;
    }
    builder->depth = MAX(builder->depth, list.depth);
    return array_push(&builder->nodes, node);
}

static bool take_walls(Builder *builder, size_t count, Error *error) {
    if (count > BSP_MAX_WALLS)
        return fail(error, "a tree may have at most %d walls", BSP_MAX_WALLS);
    double largest = 1;
    for (size_t i = 0; i < count; i++) {
        const Segment *wall = whole_wall(builder, i);
        const double sizes[] = {fabs(wall->x1), fabs(wall->y1), fabs(wall->x2), fabs(wall->y2)};
        for (size_t j = 0; j < COUNT_OF(sizes); j++) {
            if (!(sizes[j] <= BSP_MAX_COORDINATE))
                return fail(error, "wall %zu has a coordinate beyond %g", i + 1,
                            BSP_MAX_COORDINATE);
            largest = MAX(largest, sizes[j]);
        }
    }
    builder->tolerance = largest * TOLERANCE;
    if (!array_reserve(&builder->waiting, count) || !array_reserve(&builder->pieces, count))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        BspPiece piece = {*whole_wall(builder, i), (int32_t)i};
        if (segment_rough_length(&piece.segment) > builder->tolerance)
            builder->waiting.items[builder->waiting.count++] = piece;
    }
    List all = {.parent = BSP_NONE, .depth = 1};
    return !builder->waiting.count || array_push(&builder->lists, all) || fail_memory(error);
}

static bool add_nodes(Builder *builder, Error *error) {
    while (builder->lists.count) {
        if (!add_node(builder)) return fail_memory(error);
        if (builder->waiting.count + builder->pieces.count > BSP_MAX_PIECES)
            return fail(error, "the walls cross so often that the tree would pass %d segments",
                        BSP_MAX_PIECES);
        if (builder->work > MOST_WORK)
            return fail(error, "the tree is too lopsided to finish: it is %u levels deep",
                        builder->depth);
    }
    return true;
}

static void include_point(float bounds[4], double x, double y) {
    const double point[] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        float rounded = (float)point[axis];
        float low = rounded > point[axis] ? nextafterf(rounded, -INFINITY) : rounded;
        float high = rounded < point[axis] ? nextafterf(rounded, INFINITY) : rounded;
        bounds[axis] = MIN(bounds[axis], low);
        bounds[axis + 2] = MAX(bounds[axis + 2], high);
    }
}

static void include_bounds(float bounds[4], const float other[4]) {
    for (int axis = 0; axis < 2; axis++) {
        bounds[axis] = MIN(bounds[axis], other[axis]);
        bounds[axis + 2] = MAX(bounds[axis + 2], other[axis + 2]);
    }
}

static void bound_pieces(const BspPiece *pieces, uint32_t count, BspPieceBox *find_box,
                         const void *context, float bounds[4]) {
    bounds[0] = bounds[1] = INFINITY;
    bounds[2] = bounds[3] = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double box[4];
        if (!find_box(context, &pieces[i], box)) continue;
        include_point(bounds, box[0], box[1]);
        include_point(bounds, box[2], box[3]);
    }
}

// Only those that lie wholly in the node.
static void bound_blocks(Bsp *tree, const BspNode *node, BspPieceBox *find_box,
                         const void *context) {
    uint32_t end = node->first_piece + node->piece_count;
    for (uint32_t size = BSP_LEAST_BLOCK, half = size / 2; size <= end; half = size, size *= 2) {
        for (uint32_t start = (node->first_piece + size - 1) & -size; start + size <= end;
             start += size) {
            float *bounds = bsp_block_bounds(tree, start, size);
            if (size == BSP_LEAST_BLOCK) {
                bound_pieces(tree->pieces + start, size, find_box, context, bounds);
            } else {
                memcpy(bounds, bsp_block_bounds(tree, start, half), sizeof *tree->blocks);
                include_bounds(bounds, bsp_block_bounds(tree, start + half, half));
            }
        }
    }
}

// Children come after their parents.
void bsp_set_bounds(Bsp *tree, BspPieceBox *find_box, const void *context) {
    for (uint32_t index = tree->node_count; index-- > 0;) {
        BspNode *node = &tree->nodes[index];
        bound_pieces(tree->pieces + node->first_piece, node->piece_count, find_box, context,
                     node->bounds);
        if (node->front != BSP_NONE) include_bounds(node->bounds, tree->nodes[node->front].bounds);
        if (node->back != BSP_NONE) include_bounds(node->bounds, tree->nodes[node->back].bounds);
        if (node->piece_count >= BSP_LONG_LINE) bound_blocks(tree, node, find_box, context);
    }
}

static bool own_box(const void *context, const BspPiece *piece, double box[4]) {
    (void)context;
    segment_box(&piece->segment, 0, box);
    return true;
}

static int compare_starts(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_by_x(const void *a, const void *b) {
    return compare_starts(((const BspPiece *)a)->segment.x1, ((const BspPiece *)b)->segment.x1);
}

static int compare_by_y(const void *a, const void *b) {
    return compare_starts(((const BspPiece *)a)->segment.y1, ((const BspPiece *)b)->segment.y1);
}

void bsp_sort_lines(Bsp *tree) {
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const BspNode *node = &tree->nodes[i];
        bool steep = fabs(node->line.y2 - node->line.y1) > fabs(node->line.x2 - node->line.x1);
        if (node->piece_count < BSP_LONG_LINE) continue;
        qsort(tree->pieces + node->first_piece, node->piece_count, sizeof(BspPiece),
              steep ? compare_by_y : compare_by_x);
        bound_blocks(tree, node, own_box, NULL);
    }
}

static void destroy_tree(void *object) {
    Bsp *tree = object;
    memory_free(tree->nodes);
    memory_free(tree->pieces);
    memory_free(tree->blocks);
    memory_free(tree);
}

Bsp *bsp_build(const Segment *walls, size_t count, size_t stride, BspSplitter splitter,
               Error *error) {
    Builder builder = {.walls = (const char *)walls, .stride = stride};
    if (splitter == BSP_SPLIT_BEST) builder.trial = memory_allocate_zeroed(1, sizeof(SplitTrial));
    Bsp *tree = memory_allocate(1, sizeof *tree);
    bool built = ((tree && (builder.trial || splitter != BSP_SPLIT_BEST)) || fail_memory(error)) &&
                 take_walls(&builder, count, error) && add_nodes(&builder, error);
    memory_free(builder.trial);
    array_free(&builder.waiting);
    array_free(&builder.fronts);
    array_free(&builder.sides);
    array_free(&builder.lists);
    if (!built) {
        array_free(&builder.nodes);
        array_free(&builder.pieces);
        memory_free(tree);
        return NULL;
    }
    *tree = (Bsp){.shared = SHARED(destroy_tree),
                  .nodes = builder.nodes.items,
                  .pieces = builder.pieces.items,
                  .node_count = (uint32_t)builder.nodes.count,
                  .piece_count = (uint32_t)builder.pieces.count,
                  .split_count = builder.split_count,
                  .depth = builder.depth,
                  .tolerance = builder.tolerance};
    tree->blocks = memory_allocate(tree->piece_count / (BSP_LEAST_BLOCK / 2), sizeof *tree->blocks);
    if (!tree->blocks) {
        destroy_tree(tree);
        error_set_out_of_memory(error);
        return NULL;
    }
    bsp_set_bounds(tree, own_box, NULL);
    return tree;
}

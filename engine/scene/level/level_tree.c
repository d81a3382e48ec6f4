#include "scene/level/level_tree.h"

#include "base/cglm.h"

// In units. Editors and compilers leave corners this far from where they belong.
static const float SLACK = 0.01F;
enum { CANDIDATES = 6, SAMPLES = 40, CUT_COST = 6, MOST_GROWTH = 4 };
enum { BEHIND = 1, IN_FRONT = 2, ACROSS = BEHIND | IN_FRONT };

typedef struct {
    uint32_t face;
    int count;
    vec3 corners[POLYGON_MAX_CORNERS];
} Polygon;

typedef struct {
    vec3 normal;
    float offset;
    int64_t face; // whose plane it is, or -1
} Cut;

typedef struct {
    const Level *level;
    LevelTree *tree;
    ARRAY(Polygon) polygons;
    ARRAY(uint32_t) lists; // of polygons: those of each node on the way down, one after another
    size_t most_polygons;
    bool failed;
} Builder;

// A long outline goes as a fan of shorter ones.
static void add_outline(Builder *builder, uint32_t face, vec3 *corners, size_t count) {
    for (size_t next = 1; next + 1 < count && !builder->failed;) {
        Polygon polygon = {.face = face, .count = (int)MIN(count - next + 1, POLYGON_MAX_CORNERS)};
        for (int i = 0; i < polygon.count; i++)
            glm_vec3_copy(corners[i ? next + i - 1 : 0], polygon.corners[i]);
        next += polygon.count - 2;
        builder->failed = !array_push(&builder->lists, (uint32_t)builder->polygons.count) ||
                          !array_push(&builder->polygons, polygon);
    }
}

static bool is_corner(vec3 before, vec3 corner, vec3 after, vec3 normal) {
    vec3 first, whole, turn;
    glm_vec3_sub(corner, before, first);
    glm_vec3_sub(after, before, whole);
    glm_vec3_cross(first, whole, turn);
    return glm_vec3_dot(turn, normal) > SLACK / 2 * glm_vec3_norm(whole);
}

// Without the corners that only mend T-junctions: widening does that here.
static void add_face(Builder *builder, uint32_t index) {
    LevelFace face = builder->level->faces.items[index];
    vec3 *given = (vec3 *)builder->level->corners.items + face.first_corner;
    vec3 *kept = memory_allocate(face.corner_count + 1, sizeof *kept);
    builder->failed |= !kept;
    size_t count = 0, all = face.corner_count;
    for (size_t i = 0; kept && i < all; i++) {
        float *after = i + 1 == all && count ? kept[0] : given[(i + 1) % all];
        if (is_corner(count ? kept[count - 1] : given[all - 1], given[i], after, face.normal))
            glm_vec3_copy(given[i], kept[count++]);
    }
    add_outline(builder, index, kept, count);
    memory_free(kept);
}

// Fills in each corner's height above the plane, which is 0 for one that is in it.
static int sides_of(Polygon *polygon, Cut *cut, float *heights) {
    if (polygon->face == cut->face) return 0;
    int sides = 0;
    for (int i = 0; i < polygon->count; i++) {
        float height = glm_vec3_dot(polygon->corners[i], cut->normal) - cut->offset;
        int side = (height < -SLACK) * BEHIND | (height > SLACK) * IN_FRONT;
        heights[i] = side ? height : 0;
        sides |= side;
    }
    return sides;
}

static Polygon *listed(const Builder *builder, size_t place) {
    return &builder->polygons.items[builder->lists.items[place]];
}

// Lower is better. A cut that parts nothing is no use.
static int cost_of(const Builder *builder, size_t first, size_t count, Cut *cut) {
    int tally[4] = {0};
    size_t samples = MIN(count, SAMPLES);
    float heights[POLYGON_MAX_CORNERS];
    for (size_t i = 0; i < samples; i++)
        tally[sides_of(listed(builder, first + i * count / samples), cut, heights)]++;
    if (cut->face < 0 && !(tally[BEHIND] && tally[IN_FRONT])) return INT32_MAX;
    return abs(tally[BEHIND] - tally[IN_FRONT]) + CUT_COST * tally[ACROSS] - tally[0];
}

// Among some faces' planes, and planes along the axes, which can part what is convex.
static Cut choose_cut(const Builder *builder, size_t first, size_t count) {
    Cut best = {.face = -1};
    int least = INT32_MAX;
    size_t candidates = MIN(count, CANDIDATES);
    for (size_t i = 0; i < (count > SAMPLES / 2 ? 4 : 1) * candidates; i++) {
        Polygon *polygon =
            listed(builder, first + (2 * (i % candidates) + 1) * count / candidates / 2);
        LevelFace *face = &builder->level->faces.items[polygon->face];
        Cut cut = {.offset = face->offset, .face = polygon->face};
        glm_vec3_copy(face->normal, cut.normal);
        if (i >= candidates) {
            size_t axis = i / candidates - 1;
            cut = (Cut){.offset = polygon->corners[0][axis], .face = -1};
            cut.normal[axis] = 1;
        }
        int cost = cost_of(builder, first, count, &cut);
        if (cost >= least) continue;
        least = cost;
        best = cut;
    }
    return best;
}

static void add_half(Builder *builder, Polygon polygon, const float *heights, float sign) {
    vec3 kept[2 * POLYGON_MAX_CORNERS];
    size_t count = 0;
    for (int i = 0; i < polygon.count; i++) {
        int next = (i + 1) % polygon.count;
        if (heights[i] * sign >= 0) glm_vec3_copy(polygon.corners[i], kept[count++]);
        if (heights[i] * heights[next] < 0)
            glm_vec3_lerp(polygon.corners[i], polygon.corners[next],
                          heights[i] / (heights[i] - heights[next]), kept[count++]);
    }
    add_outline(builder, polygon.face, kept, count);
}

static void include_box(vec3 bounds[2], const CenteredBox *box) {
    for (int i = 0; i < 3; i++) {
        bounds[0][i] = MIN(bounds[0][i], box->middle[i] - box->reach[i]);
        bounds[1][i] = MAX(bounds[1][i], box->middle[i] + box->reach[i]);
    }
}

static CenteredBox box_of(vec3 bounds[2]) {
    CenteredBox box;
    for (int i = 0; i < 3; i++) {
        box.middle[i] = (bounds[0][i] + bounds[1][i]) / 2;
        box.reach[i] = (bounds[1][i] - bounds[0][i]) / 2 + SLACK;
    }
    return box;
}

// Moves a corner so that both its edges go outwards by SLACK, or less if it is sharp.
static void widen_corner(Polygon *polygon, int index, vec3 normal, vec3 widened) {
    vec3 outwards[2], sum;
    for (int i = 0; i < 2; i++) {
        vec3 edge;
        glm_vec3_sub(polygon->corners[(index + i) % polygon->count],
                     polygon->corners[(index + i + polygon->count - 1) % polygon->count], edge);
        glm_vec3_crossn(edge, normal, outwards[i]);
    }
    glm_vec3_add(outwards[0], outwards[1], sum);
    glm_vec3_copy(polygon->corners[index], widened);
    glm_vec3_muladds(sum, SLACK / MAX(1 + glm_vec3_dot(outwards[0], outwards[1]), 0.01F), widened);
}

static void add_piece(Builder *builder, Polygon *polygon, vec3 node_bounds[2]) {
    LevelTree *tree = builder->tree;
    builder->failed |= !array_reserve(&tree->corners, 3 * POLYGON_MAX_CORNERS);
    if (builder->failed) return;
    vec3 bounds[2] = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    LevelPiece piece = {.face = polygon->face,
                        .first_corner = (uint32_t)(tree->corners.count / 3),
                        .corner_count = polygon->count};
    for (int i = 0; i < polygon->count; i++, tree->corners.count += 3) {
        float *corner = tree->corners.items + tree->corners.count;
        widen_corner(polygon, i, builder->level->faces.items[polygon->face].normal, corner);
        glm_vec3_minv(bounds[0], corner, bounds[0]);
        glm_vec3_maxv(bounds[1], corner, bounds[1]);
    }
    piece.box = box_of(bounds);
    include_box(node_bounds, &piece.box);
    builder->failed = !array_push(&tree->pieces, piece);
}

static void list_side(Builder *builder, size_t first, size_t end, Cut *cut, int side) {
    float heights[POLYGON_MAX_CORNERS];
    for (size_t i = first; i < end && !builder->failed; i++) {
        uint32_t index = builder->lists.items[i];
        int sides = sides_of(listed(builder, i), cut, heights);
        if (sides == side) builder->failed = !array_push(&builder->lists, index);
        if (sides == ACROSS)
            add_half(builder, *listed(builder, i), heights, side == BEHIND ? -1 : 1);
    }
}

// Of the polygons that are listed from `first` on, and takes them off the list.
// NOLINTNEXTLINE(misc-no-recursion)
static int32_t build(Builder *builder, size_t first, int depth) {
    LevelTree *tree = builder->tree;
    size_t end = builder->lists.count, index = tree->nodes.count;
    LevelNode node = {.children = {NO_NODE, NO_NODE},
                      .first_piece = (uint32_t)tree->pieces.count,
                      .sorted = depth < LEVEL_TREE_DEPTH &&
                                builder->polygons.count < builder->most_polygons};
    if (first == end || (builder->failed |= !array_push(&tree->nodes, node))) return NO_NODE;
    Cut cut = choose_cut(builder, first, end - first);
    vec3 bounds[2] = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    float heights[POLYGON_MAX_CORNERS];
    for (size_t i = first; i < end; i++)
        if (!node.sorted || !sides_of(listed(builder, i), &cut, heights))
            add_piece(builder, listed(builder, i), bounds);
    node.piece_count = (uint32_t)tree->pieces.count - node.first_piece;
    for (int i = 0; i < 2 && node.sorted; i++) {
        list_side(builder, first, end, &cut, i ? IN_FRONT : BEHIND);
        node.children[i] = build(builder, end, depth + 1);
        if (node.children[i] != NO_NODE)
            include_box(bounds, &tree->nodes.items[node.children[i]].box);
    }
    glm_vec3_copy(cut.normal, node.normal);
    node.offset = cut.offset;
    node.box = box_of(bounds);
    tree->nodes.items[index] = node;
    builder->lists.count = first;
    return (int32_t)index;
}

static void destroy(void *object) {
    LevelTree *tree = object;
    array_free(&tree->roots);
    array_free(&tree->nodes);
    array_free(&tree->pieces);
    array_free(&tree->corners);
    memory_free(tree);
}

LevelTree *level_tree_create(const Level *level) {
    Builder builder = {.level = level, .tree = memory_allocate_zeroed(1, sizeof(LevelTree))};
    if (!builder.tree) return NULL;
    builder.tree->shared = SHARED(destroy);
    for (size_t i = 0; i < level->parts.count && !builder.failed; i++) {
        const LevelPart *part = &level->parts.items[i];
        builder.polygons.count = 0;
        for (uint32_t face = 0; face < part->face_count; face++)
            add_face(&builder, part->first_face + face);
        builder.most_polygons = MOST_GROWTH * builder.polygons.count + SAMPLES;
        int32_t root = build(&builder, 0, 0);
        builder.failed |= !array_push(&builder.tree->roots, root);
    }
    array_free(&builder.polygons);
    array_free(&builder.lists);
    if (!builder.failed) return builder.tree;
    destroy(builder.tree);
    return NULL;
}

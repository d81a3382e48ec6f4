// What collides in a .bsp. Its faces will not do: skip faces are not among them, and those of
// illusionary detail are. The portals between solid leaves and the others are exact.
#include "formats/quake/bsp_file.h"

enum { LEAF_SKY = CONTENTS_SOLID + 1 };

// A clip node's leaf is no more than its contents.
static bool read_leaf(const BspFile *bsp, LumpKind nodes, int32_t index, int32_t *child) {
    static const int32_t kinds[] = {CONTENTS_EMPTY, CONTENTS_SOLID, CONTENTS_WATER,
                                    CONTENTS_SLIME, CONTENTS_LAVA,  LEAF_SKY};
    uint32_t kind = ~(uint32_t)index; // the file counts down from -1; later ones are currents
    if (nodes == LUMP_NODES) {
        const char *item = bsp_item(bsp, LUMP_LEAVES, kind);
        if (!item) return false;
        kind = ~little_u32(item);
    }
    *child = ~(kind < COUNT_OF(kinds) ? kinds[kind] : CONTENTS_WATER);
    return true;
}

// Copies a subtree, with parents before their children and each leaf as what it holds.
static bool read_node(BspFile *bsp, LumpKind nodes, int32_t index, int depth, int32_t *child) {
    if (index < 0) return read_leaf(bsp, nodes, index, child);
    const char *item = bsp_item(bsp, nodes, (uint32_t)index);
    SplitNode node;
    if (!item || !bsp_read_plane(bsp, little_u32(item), node.plane)) return false;
    if (depth == PORTALS_MAX_DEPTH || bsp->nodes_left-- == 0)
        return bsp_fail(bsp, "its nodes loop, or are more than %d deep", PORTALS_MAX_DEPTH);
    *child = (int32_t)bsp->tree.count;
    if (!array_push(&bsp->tree, (SplitNode){0})) return fail_memory(bsp->file->error);
    for (size_t side = 0; side < 2; side++) {
        int32_t next = (int32_t)bsp_short(bsp, item + 4 + side * bsp->short_size);
        // Large BSP29 files use the sign bit for nodes too.
        if (bsp->short_size == 2 && (uint32_t)next >= bsp->lumps[nodes].count) next -= 1 << 16;
        if (!read_node(bsp, nodes, next, depth + 1, &node.children[side])) return false;
    }
    bsp->tree.items[*child] = node;
    return true;
}

bool bsp_read_tree(BspFile *bsp, LumpKind nodes, int32_t *root) {
    bsp->tree.count = 0;
    return read_node(bsp, nodes, *root, 0, root);
}

typedef struct {
    SurfaceVisitor *visit;
    void *context;
} SurfaceWalk;

static bool visit_portal(PortalWalk *walk, Winding portal, const double plane[4],
                         const int32_t leaves[2]) {
    const SurfaceWalk *surface = walk->context;
    bool faces_back = leaves[0] >= CONTENTS_SOLID;
    if (faces_back == (leaves[1] >= CONTENTS_SOLID)) return true;
    double reversed[4];
    plane_reverse(plane, reversed);
    if (faces_back) winding_reverse(walk->stack, portal);
    return surface->visit(surface->context, winding_points(walk->stack, portal), portal.count,
                          faces_back ? reversed : plane,
                          leaves[!faces_back] == LEAF_SKY ? COLLIDER_SKY : COLLIDER_SOLID);
}

bool bsp_visit_surface(BspFile *bsp, int32_t root, const double bounds[2][3], SurfaceVisitor *visit,
                       void *context) {
    PortalWalk walk = {bsp->tree.items, &bsp->stack, visit_portal, &(SurfaceWalk){visit, context},
                       (int64_t)bsp->tree.count * STEPS_A_NODE};
    return portals_walk(&walk, root, bounds) || bsp_fail_steps(bsp, walk.steps_left);
}

static bool add_collider(void *level, Points points, uint32_t count, const double plane[4],
                         ColliderKind kind) {
    return level_add_collider(level, points, count, plane, kind);
}

static int32_t to_contents_child(int32_t child, size_t first) {
    return child >= 0 ? child + (int32_t)first : ~MIN(~child, CONTENTS_SOLID);
}

bool bsp_read_solids(BspFile *bsp, int32_t root, const double bounds[2][3]) {
    Level *level = bsp->level;
    if (!bsp_read_tree(bsp, LUMP_NODES, &root)) return false;
    size_t first = level->nodes.count;
    if (!array_reserve(&level->nodes, bsp->tree.count)) return fail_memory(bsp->file->error);
    for (size_t i = 0; i < bsp->tree.count; i++) {
        const SplitNode *node = &bsp->tree.items[i];
        level->nodes.items[level->nodes.count++] =
            (ContentsNode){{(float)node->plane[0], (float)node->plane[1], (float)node->plane[2]},
                           (float)node->plane[3],
                           {to_contents_child(node->children[0], first),
                            to_contents_child(node->children[1], first)}};
    }
    level->parts.items[level->parts.count - 1].contents = to_contents_child(root, first);
    return bsp_visit_surface(bsp, root, bounds, add_collider, level);
}

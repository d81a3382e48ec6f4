// Writes a part's contents as nodes. Each box of a tree of the brushes, and each brush, becomes a
// run of planes; a point in front of any goes on to what follows that box or brush.
#include "scene/brush/brush_build.h"

static const Contents CONTENTS[] = {[BRUSH_SOLID] = CONTENTS_SOLID,
                                    [BRUSH_SEE_THROUGH] = CONTENTS_SOLID,
                                    [BRUSH_WATER] = CONTENTS_WATER,
                                    [BRUSH_SLIME] = CONTENTS_SLIME,
                                    [BRUSH_LAVA] = CONTENTS_LAVA};

// Puts a plane before the run that starts at `*entry`.
static bool add_plane(Level *level, const double plane[4], int32_t outside, int32_t *entry) {
    ContentsNode node = {
        {(float)plane[0], (float)plane[1], (float)plane[2]}, (float)plane[3], {outside, *entry}};
    *entry = (int32_t)level->nodes.count;
    return array_push(&level->nodes, node);
}

// A point on a side that faces up an axis is outside, and on one that faces down it is inside, so
// that there is no gap between brushes which touch.
static bool add_side(Level *level, const double plane[4], int32_t outside, int32_t *entry) {
    double leading = plane[2] != 0 ? plane[2] : plane[plane[1] != 0], reversed[4];
    if (leading > 0) return add_plane(level, plane, outside, entry);
    int32_t inside = *entry;
    *entry = outside;
    plane_reverse(plane, reversed);
    return add_plane(level, reversed, inside, entry);
}

// Puts a subtree before what starts at `*entry`. `known` is a box that the point is in, or NULL.
static bool add_subtree(BrushBuild *build, const BoxTree *tree, uint32_t index, const Extent *known,
                        int32_t *entry) {
    const BoxNode *node = &tree->items[index];
    int32_t outside = *entry;
    if (node->item != NO_INDEX) {
        const Brush *brush = &build->source->brushes.items[node->item];
        *entry = ~(int32_t)CONTENTS[brush->kind];
        for (uint32_t i = 0; i < brush->side_count; i++) {
            const BrushSide *side = &build->source->sides.items[brush->first_side + i];
            if (side->winding.count && !add_side(build->level, side->plane, outside, entry))
                return false;
        }
        return true;
    }
    if (!add_subtree(build, tree, node[1].end, &node->box, entry) ||
        !add_subtree(build, tree, index + 1, &node->box, entry))
        return false;
    for (int i = 0; i < 6; i++) {
        float end = (i < 3 ? node->box.low : node->box.high)[i % 3];
        if (known && end == (i < 3 ? known->low : known->high)[i % 3]) continue;
        double plane[4] = {0};
        plane[i % 3] = i < 3 ? -1 : 1;
        plane[3] = plane[i % 3] * end;
        if (!add_plane(build->level, plane, outside, entry)) return false;
    }
    return true;
}

bool brush_add_contents(BrushBuild *build) {
    int32_t *entry = &build->level->parts.items[build->level->parts.count - 1].contents;
    bool good = true;
    for (Contents contents = CONTENTS_WATER; good && contents <= CONTENTS_SOLID; contents++) {
        BoxTree tree = {0};
        for (uint32_t i = 0; good && i < build->source->brushes.count; i++) {
            const Brush *brush = &build->source->brushes.items[i];
            if (CONTENTS[brush->kind] == contents) good = box_tree_add(&tree, brush->box, i);
        }
        good = good && box_tree_build(&tree) &&
               (!tree.count || add_subtree(build, &tree, 0, NULL, entry));
        array_free(&tree);
    }
    return good;
}

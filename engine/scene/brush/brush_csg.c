// Cuts from each side of a brush what other brushes hide.
#include "scene/brush/brush_build.h"

// Of two sides that lie in one plane and face the same way: one that is drawn, then a solid one,
// then the later.
static bool covers(const BrushBuild *build, const Fragment *over, const Fragment *under) {
    bool is_drawn = side_of(build, over)->material != NO_INDEX;
    if (is_drawn != (side_of(build, under)->material != NO_INDEX)) return is_drawn;
    return brush_of(build, over)->kind != brush_of(build, under)->kind ||
           over->brush > under->brush;
}

// Tells quickly of most brushes that they are only near.
static bool may_hide(const BrushBuild *build, uint32_t index, const Fragment *fragment) {
    const Brush *brush = &build->source->brushes.items[index];
    for (uint32_t i = brush->first_side; i < brush->first_side + brush->side_count; i++) {
        const BrushSide *side = &build->source->sides.items[i];
        if (!side->winding.count) continue;
        Side where = winding_side(build->stack, fragment->winding, side->plane);
        if (where == SIDE_FRONT) return false;
        if (where == SIDE_ON && dot(side->plane, side_of(build, fragment)->plane) > 0 &&
            !covers(build, &(Fragment){.brush = index, .side = i}, fragment))
            return false;
    }
    return true;
}

// Replaces a fragment by those outside the brush. If none of it is inside, it stays whole.
static bool subtract(BrushBuild *build, size_t at, uint32_t index) {
    Fragment rest = build->fragments.items[at];
    const Brush *brush = &build->source->brushes.items[index];
    build->steps_left -= brush->side_count;
    if (!rest.winding.count || !may_hide(build, index, &rest)) return true;
    size_t count = build->fragments.count, top = build->stack->numbers.count;
    for (uint32_t i = 0; i < brush->side_count && rest.winding.count; i++) {
        const BrushSide *side = &build->source->sides.items[brush->first_side + i];
        Winding halves[2];
        if (!side->winding.count ||
            winding_split(build->stack, rest.winding, side->plane, halves) == SIDE_ON)
            continue;
        rest.winding = halves[SIDE_BACK];
        if (halves[SIDE_FRONT].count &&
            !array_push(&build->fragments, (Fragment){halves[SIDE_FRONT], rest.brush, rest.side}))
            return false;
    }
    if (rest.winding.count) {
        build->fragments.items[at] = build->fragments.items[--build->fragments.count];
    } else {
        build->fragments.count = count;
        build->stack->numbers.count = top;
    }
    return true;
}

typedef ARRAY(uint32_t) Neighbours;

static bool cut_side(BrushBuild *build, Fragment whole, const Neighbours *neighbours) {
    size_t first = build->fragments.count;
    double bounds[2][3];
    winding_bounds(build->stack, whole.winding, bounds);
    Extent box = extent_between(bounds[0], bounds[1], 0);
    if (!array_push(&build->fragments, whole)) return false;
    for (size_t i = 0; i < neighbours->count && build->fragments.count > first; i++) {
        uint32_t other = neighbours->items[i];
        if (--build->steps_left < 0) return false;
        if (!extents_touch(&box, &build->source->brushes.items[other].box)) continue;
        for (size_t at = build->fragments.count; at-- > first;)
            if (!subtract(build, at, other)) return false;
    }
    return true;
}

static bool cut_brush(BrushBuild *build, uint32_t index, Neighbours *neighbours) {
    const Brush *brushes = build->source->brushes.items, *brush = &brushes[index];
    neighbours->count = 0;
    for (uint32_t cursor = 0, other;
         (other = box_tree_next(&build->tree, &brush->box, &cursor)) != NO_INDEX;) {
        bool hides = brushes[other].kind == BRUSH_SOLID ||
                     (brushes[other].kind == brush->kind && !brush->keeps_faces);
        if (--build->steps_left < 0 || (hides && other != index && !array_push(neighbours, other)))
            return false;
    }
    for (uint32_t i = brush->first_side; i < brush->first_side + brush->side_count; i++) {
        Winding winding = build->source->sides.items[i].winding;
        if (winding.count && !cut_side(build, (Fragment){winding, index, i}, neighbours))
            return false;
    }
    return true;
}

bool brush_find_fragments(BrushBuild *build) {
    Neighbours neighbours = {0};
    bool good = true;
    for (uint32_t i = 0; good && i < build->source->brushes.count; i++)
        good = cut_brush(build, i, &neighbours);
    array_free(&neighbours);
    return good;
}

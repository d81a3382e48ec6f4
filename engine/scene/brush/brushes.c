#include "scene/brush/brush_build.h"

#include <math.h>

enum { STEPS_TO_START = 20000000, STEPS_A_SIDE = 20000 };

void brushes_free(Brushes *brushes) {
    array_free(&brushes->brushes);
    array_free(&brushes->sides);
    array_free(&brushes->stack.numbers);
}

// Of two sides in one plane, the first is kept.
static Winding shape_side(WindingStack *stack, const BrushSide *sides, uint32_t count,
                          uint32_t index) {
    size_t top = stack->numbers.count;
    Winding winding = winding_of_plane(stack, sides[index].plane);
    for (uint32_t i = 0; i < count && winding.count; i++)
        if (i != index)
            winding = winding_keep(stack, winding_clip(stack, winding, sides[i].plane), top);
    for (uint32_t i = 0; i < index && winding.count; i++)
        if (sides[i].winding.count && dot(sides[i].plane, sides[index].plane) > 0.999 &&
            winding_side(stack, winding, sides[i].plane) == SIDE_ON)
            winding.count = 0;
    return winding;
}

const char *brushes_shape(Brushes *brushes, Brush *brush) {
    BrushSide *sides = brushes->sides.items + brush->first_side;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    int shaped = 0;
    for (uint32_t i = 0; i < brush->side_count; i++) {
        sides[i].winding = shape_side(&brushes->stack, sides, brush->side_count, i);
        if (!sides[i].winding.count) continue;
        double bounds[2][3];
        winding_bounds(&brushes->stack, sides[i].winding, bounds);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], bounds[0][axis]);
            high[axis] = MAX(high[axis], bounds[1][axis]);
        }
        shaped++;
    }
    for (int axis = 0; axis < 3 && shaped; axis++)
        if (!(low[axis] >= -LEVEL_MAX_COORDINATE && high[axis] <= LEVEL_MAX_COORDINATE))
            return "it is open on one side, or reaches past 1048576";
    if (shaped < 4) return "its planes enclose nothing";
    brush->box = extent_between(low, high, WELD_DISTANCE);
    return NULL;
}

static bool index_brushes(BrushBuild *build) {
    for (uint32_t i = 0; i < build->source->brushes.count; i++)
        if (!box_tree_add(&build->tree, build->source->brushes.items[i].box, i)) return false;
    return box_tree_build(&build->tree);
}

static bool add_colliders(BrushBuild *build) {
    for (size_t i = 0; i < build->fragments.count; i++) {
        const Fragment *fragment = &build->fragments.items[i];
        const BrushSide *side = side_of(build, fragment);
        BrushKind kind = brush_of(build, fragment)->kind;
        if (kind > BRUSH_CLIP || !fragment->winding.count) continue;
        ColliderKind collides = kind == BRUSH_CLIP ? COLLIDER_CLIP : COLLIDER_SOLID;
        if (side->material != NO_INDEX &&
            build->level->materials.items[side->material].kind == LEVEL_SKY)
            collides = COLLIDER_SKY;
        if (!level_add_collider(build->level, winding_points(build->stack, fragment->winding),
                                fragment->winding.count, side->plane, collides))
            return false;
    }
    return true;
}

bool brushes_build(Brushes *brushes, Level *level, Error *error) {
    // Each part gets its share of the steps, but only the world has those to start with.
    bool is_world = level->parts.count == 1;
    BrushBuild build = {brushes, &brushes->stack, level,
                        .steps_left = (int64_t)brushes->sides.count * STEPS_A_SIDE +
                                      (is_world ? STEPS_TO_START : 0)};
    bool good = index_brushes(&build) && brush_find_fragments(&build) &&
                brush_merge_fragments(&build) && add_colliders(&build) &&
                (!is_world || brush_drop_outside(&build)) && brush_add_faces(&build) &&
                brush_mend_seams(&build) && brush_add_contents(&build) &&
                !brushes->stack.out_of_memory;
    array_free(&build.tree);
    array_free(&build.fragments);
    if (good) return true;
    return build.steps_left < 0 ? fail(error, "too many of its brushes cut through each other")
                                : fail_memory(error);
}

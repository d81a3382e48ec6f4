// Lays a rig out as terms, for each block of a shape's vertices.
#include "scene/mesh/rig.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Rig *rig;
    ARRAY(SkinTerm) skin;
    ARRAY(MorphTerm) morph;
    // For each joint and target, its latest term plus 1.
    uint32_t *skin_places, *morph_places;
} Terms;

// Both kinds of term begin with their number.
static int compare_terms(const void *a, const void *b) {
    return (int)(*(const uint32_t *)a - *(const uint32_t *)b);
}

static bool add_influences(Terms *terms, size_t first, uint32_t vertex, int lane) {
    const Rig *rig = terms->rig;
    for (uint32_t i = 0; i < rig->influence_count; i++) {
        Influence influence = rig->influences[(size_t)vertex * rig->influence_count + i];
        if (!(influence.weight > 0)) continue;
        uint32_t *place = &terms->skin_places[influence.joint];
        if (*place <= first) {
            if (!array_push(&terms->skin, (SkinTerm){.joint = influence.joint})) return false;
            *place = (uint32_t)terms->skin.count;
        }
        terms->skin.items[*place - 1].weights[lane] += influence.weight;
    }
    return true;
}

static bool add_moves(Terms *terms, size_t first, uint32_t vertex, int lane) {
    const Rig *rig = terms->rig;
    for (uint32_t i = rig->move_starts[vertex]; i < rig->move_starts[vertex + 1]; i++) {
        const MorphMove *move = &rig->moves.items[i];
        uint32_t *place = &terms->morph_places[move->target];
        if (*place <= first) {
            if (!array_push(&terms->morph, (MorphTerm){.target = move->target})) return false;
            *place = (uint32_t)terms->morph.count;
        }
        for (int axis = 0; axis < 3; axis++) {
            terms->morph.items[*place - 1].moves[axis][lane] = move->position[axis];
            terms->morph.items[*place - 1].moves[3 + axis][lane] = move->normal[axis] * NORMAL_ONE;
        }
    }
    return true;
}

// Terms are added up in one order in every block, so copies of a vertex land on the same bits and
// no crack opens between clusters.
static bool add_block(Terms *terms, const struct ShapeVertex *vertices, RigBlock *block) {
    size_t skin = terms->skin.count, morph = terms->morph.count;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        uint32_t vertex = vertices[lane].source;
        if (!add_influences(terms, skin, vertex, lane) ||
            (terms->rig->move_starts && !add_moves(terms, morph, vertex, lane)))
            return false;
    }
    if (terms->skin.count > skin)
        qsort(terms->skin.items + skin, terms->skin.count - skin, sizeof(SkinTerm), compare_terms);
    if (terms->morph.count > morph)
        qsort(terms->morph.items + morph, terms->morph.count - morph, sizeof(MorphTerm),
              compare_terms);
    block[1] = (RigBlock){(uint32_t)terms->skin.count, (uint32_t)terms->morph.count};
    return terms->skin.count < UINT32_MAX / 2 && terms->morph.count < UINT32_MAX / 2;
}

bool rig_lay_out(const Rig *rig, Shape *shape) {
    if (shape->rig.blocks) return true;
    size_t count = shape_vertex_count(shape) / MAX_LANES;
    Terms terms = {.rig = rig,
                   .skin_places = memory_allocate_zeroed(rig->joint_count, sizeof(uint32_t)),
                   .morph_places = memory_allocate_zeroed(rig->target_count, sizeof(uint32_t))};
    RigBlock *blocks = memory_allocate_zeroed(count + 1, sizeof *blocks);
    bool succeeded = terms.skin_places && terms.morph_places && blocks;
    for (size_t i = 0; succeeded && i < count; i++)
        succeeded = add_block(&terms, shape->vertices.items + i * MAX_LANES, &blocks[i]);
    memory_free(terms.skin_places);
    memory_free(terms.morph_places);
    if (succeeded) {
        shape->rig = (ShapeRig){blocks, terms.skin.items, terms.morph.items};
        return true;
    }
    memory_free(blocks);
    array_free(&terms.skin);
    array_free(&terms.morph);
    return false;
}

// Joins fragments across the edges that they share, which are found by a hash of their ends.
#include "scene/brush/brush_build.h"

#include <math.h>
#include <string.h>

enum { MOST_CORNERS = 24 };

// The same for fragments that may be joined.
static uint64_t hash_look(const BrushBuild *build, const Fragment *fragment) {
    const BrushSide *side = side_of(build, fragment);
    const Brush *brush = brush_of(build, fragment);
    uint64_t hash = hash_mix(hash_mix(hash_rounded(0, side->plane), side->material), brush->kind);
    if (side->material == NO_INDEX) return hash;
    for (int i = 0; i < 8; i++) {
        float number = side->texture_axes[i / 4][i % 4] + 0.0F; // so that -0 is 0
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        hash = hash_mix(hash, bits);
    }
    return hash_mix(hash, (uint64_t)brush->entity);
}

static uint64_t hash_edge(uint64_t look, const double from[3], const double to[3]) {
    return hash_rounded(hash_rounded(look, from), to);
}

static bool is_same_point(const double a[3], const double b[3]) {
    return fabs(a[0] - b[0]) + fabs(a[1] - b[1]) + fabs(a[2] - b[2]) < ON_PLANE;
}

// How far a corner stands out from the line between its neighbours. Below 0 it is concave.
static double bulge(const double normal[3], const double before[3], const double corner[3],
                    const double after[3]) {
    double chord[3], reach[3], outwards[3];
    difference(after, before, chord);
    difference(corner, before, reach);
    cross(chord, normal, outwards);
    return dot(outwards, reach) / sqrt(dot(chord, chord));
}

// The two as one, if the second has the first's edge from corner `edge` the other way round.
static Winding join(WindingStack *stack, Winding first, uint32_t edge, Winding second,
                    const double plane[4]) {
    if (first.count + second.count > MOST_CORNERS + 2 || !second.count ||
        winding_side(stack, second, plane) != SIDE_ON)
        return (Winding){0};
    Points a = winding_points(stack, first), b = winding_points(stack, second);
    uint32_t twin = 0, count = 0;
    while (twin < second.count && !is_same_point(b[twin], a[(edge + 1) % first.count]))
        twin++;
    if (twin == second.count || !is_same_point(b[(twin + 1) % second.count], a[edge]))
        return (Winding){0};
    const double *ring[MOST_CORNERS];
    uint32_t size = first.count + second.count - 2;
    for (uint32_t i = 0; i < size; i++)
        ring[i] = i < first.count - 1 ? a[(edge + 1 + i) % first.count]
                                      : b[(twin + 2 + i - first.count) % second.count];
    double joined[MOST_CORNERS][3];
    for (uint32_t i = 0; i < size; i++) {
        if (i == 0 || i == first.count - 1) {
            double out = bulge(plane, ring[(i + size - 1) % size], ring[i], ring[(i + 1) % size]);
            if (!(out > -ON_PLANE / 8)) return (Winding){0};
            if (out < ON_PLANE / 8) continue;
        }
        memcpy(joined[count++], ring[i], sizeof *joined);
    }
    return count < 3 ? (Winding){0} : winding_push(stack, (Points)joined, count);
}

static bool absorb_neighbour(BrushBuild *build, const IndexTable *edges, uint64_t look,
                             Fragment *fragment) {
    for (uint32_t i = 0; i < fragment->winding.count; i++) {
        Points points = winding_points(build->stack, fragment->winding);
        uint32_t index = index_table_get(
            edges, hash_edge(look, points[(i + 1) % fragment->winding.count], points[i]));
        if (index == NO_INDEX) continue;
        Fragment *other = &build->fragments.items[index];
        Winding joined = join(build->stack, fragment->winding, i, other->winding,
                              side_of(build, fragment)->plane);
        if (!joined.count) continue;
        fragment->winding = joined;
        other->winding.count = 0;
        return true;
    }
    return false;
}

bool brush_merge_fragments(BrushBuild *build) {
    IndexTable edges = {0};
    bool good = true;
    for (uint32_t index = 0; good && index < build->fragments.count; index++) {
        Fragment *fragment = &build->fragments.items[index];
        uint64_t look = hash_look(build, fragment);
        while (absorb_neighbour(build, &edges, look, fragment))
            continue;
        Points points = winding_points(build->stack, fragment->winding);
        for (uint32_t i = 0, count = fragment->winding.count; good && i < count; i++)
            good =
                index_table_set(&edges, hash_edge(look, points[i], points[(i + 1) % count]), index);
    }
    index_table_free(&edges);
    return good;
}

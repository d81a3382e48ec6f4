#include "scene/baking/mesh_cuts.h"

#include "scene/baking/light_scene.h"
#include "scene/collision/level_trees.h"
#include "scene/level/winding.h"
#include "scene/polygon/triangulate.h"

// In luxels. A chart is a rectangle, so a piece that a slanting cut goes through is kept small.
static const double MARGIN = 1.0 / 64, SHORTEST_WALL = 1.0 / 4, WIDEST_TO_CUT = 32;
// In a heap of faces that all cross each other, the cutting stops when the steps run out.
enum { STEPS_A_FACE = 1000, STEPS_TO_START = 10000000, STEPS_A_PIECE = 400, DEEPEST = 64 };

// Where a wall stands on the triangle in hand.
typedef struct {
    double ends[2][3];
} Footing;

// A new corner, as a mix of the mesh's vertices.
typedef struct {
    uint32_t vertices[3];
    float weights[3];
} Mix;

typedef struct {
    uint32_t source, first_corner;
    bool is_piece;
} NewFace;

typedef struct {
    const Mesh *mesh;
    double luxel;
    ARRAY(const Bvh *) walls;
    ARRAY(NewFace) faces;
    ARRAY(Mix) corners;
    int64_t steps_left;

    // The triangle in hand.
    uint32_t face, vertices[3];
    double points[3][3], plane[4];
    ARRAY(Footing) footings; // those of each piece on the way down, one list after another
    ARRAY(uint32_t) triangles;
    WindingStack stack;
    bool out_of_memory;
} Cutter;

// What of the footing lies well within a convex polygon, as a share of its length.
static double share_within(const Cutter *cutter, const Footing *footing, Points points,
                           uint32_t count) {
    double first = 0, last = 1;
    for (uint32_t i = 0, before = count - 1; i < count && first < last; before = i++) {
        double edge[3], inwards[3], depths[2];
        difference(points[i], points[before], edge);
        cross(cutter->plane, edge, inwards);
        double rim = dot(inwards, points[i]) + MARGIN * cutter->luxel * sqrt(dot(edge, edge));
        for (int end = 0; end < 2; end++)
            depths[end] = dot(inwards, footing->ends[end]) - rim;
        if (depths[0] < 0 && depths[1] < 0) return 0;
        if (depths[0] < 0) first = MAX(depths[0] / (depths[0] - depths[1]), first);
        if (depths[1] < 0) last = MIN(depths[0] / (depths[0] - depths[1]), last);
    }
    return last - first;
}

static double length_of(const Footing *footing) {
    double along[3];
    difference(footing->ends[1], footing->ends[0], along);
    return sqrt(dot(along, along));
}

// A wall is any triangle that rises through a plane just above the one in hand.
static bool add_footing(void *context, const BvhTriangle *wall) {
    Cutter *cutter = context;
    double corners[3][3], heights[3];
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            corners[i][axis] = wall->corners[i][axis];
        heights[i] = plane_distance(cutter->plane, corners[i]) - MARGIN * cutter->luxel;
    }
    Footing footing;
    int ends = 0;
    for (int i = 0, before = 2; i < 3; before = i++) {
        if ((heights[i] > 0) == (heights[before] > 0)) continue;
        double share = heights[i] / (heights[i] - heights[before]);
        for (int axis = 0; axis < 3; axis++)
            footing.ends[ends][axis] =
                corners[i][axis] + share * (corners[before][axis] - corners[i][axis]);
        ends++;
    }
    if (ends == 2 && length_of(&footing) >= SHORTEST_WALL * cutter->luxel &&
        share_within(cutter, &footing, (Points)cutter->points, 3) > 0)
        cutter->out_of_memory |= !array_push(&cutter->footings, footing);
    return --cutter->steps_left > 0;
}

// Takes a triangle of the face in hand, by its corners' places in the face.
static void find_footings(Cutter *cutter, const uint32_t places[3]) {
    const Mesh *mesh = cutter->mesh;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        uint32_t corner = mesh->face_starts[cutter->face] + places[i];
        vec3s point = mesh_corner_position(mesh, corner);
        cutter->vertices[i] = mesh->corners[corner];
        for (int axis = 0; axis < 3; axis++) {
            cutter->points[i][axis] = point.raw[axis];
            low[axis] = MIN(point.raw[axis] - (float)(2 * MARGIN * cutter->luxel), low[axis]);
            high[axis] = MAX(point.raw[axis] + (float)(2 * MARGIN * cutter->luxel), high[axis]);
        }
    }
    double edges[2][3], *plane = cutter->plane;
    difference(cutter->points[1], cutter->points[0], edges[0]);
    difference(cutter->points[2], cutter->points[0], edges[1]);
    cross(edges[0], edges[1], plane);
    double area = sqrt(dot(plane, plane)), least = SHORTEST_WALL * cutter->luxel;
    cutter->footings.count = 0;
    if (area < least * least) return;
    for (int axis = 0; axis < 3; axis++)
        plane[axis] /= area;
    plane[3] = dot(plane, cutter->points[0]);
    for (size_t i = 0; i < cutter->walls.count && --cutter->steps_left > 0; i++)
        bvh_visit_box(cutter->walls.items[i], low, high, STOPS_RAYS, add_footing, cutter);
}

static bool begin_face(Cutter *cutter, bool is_piece) {
    return cutter->corners.count < MESH_MAX_COUNT &&
           array_push(&cutter->faces,
                      (NewFace){cutter->face, (uint32_t)cutter->corners.count, is_piece});
}

static bool add_piece(Cutter *cutter, Winding piece) {
    if (!begin_face(cutter, true)) return false;
    cutter->steps_left -= STEPS_A_PIECE;
    for (uint32_t corner = 0; corner < piece.count; corner++) {
        double reach[3][3], areas[3], across[3];
        for (int i = 0; i < 3; i++)
            difference(cutter->points[i], winding_points(&cutter->stack, piece)[corner], reach[i]);
        for (int i = 0; i < 3; i++) {
            cross(reach[(i + 1) % 3], reach[(i + 2) % 3], across);
            areas[i] = dot(across, cutter->plane);
        }
        Mix mix;
        for (int i = 0; i < 3; i++) {
            mix.vertices[i] = cutter->vertices[i];
            mix.weights[i] = (float)(areas[i] / (areas[0] + areas[1] + areas[2]));
        }
        if (!array_push(&cutter->corners, mix)) return false;
    }
    return true;
}

// Across the middle of a wide piece, along the luxels' grid. False if the piece is not wide.
static bool find_halving(const Cutter *cutter, Winding piece, double cut[4]) {
    vec3s tangents[2];
    find_tangents(
        (vec3s){{(float)cutter->plane[0], (float)cutter->plane[1], (float)cutter->plane[2]}},
        tangents);
    double widest = WIDEST_TO_CUT * cutter->luxel;
    bool is_wide = false;
    for (int i = 0; i < 2; i++) {
        double axis[] = {tangents[i].x, tangents[i].y, tangents[i].z}, span[2];
        winding_span(&cutter->stack, piece, axis, span);
        if (span[1] - span[0] <= widest) continue;
        widest = span[1] - span[0];
        memcpy(cut, axis, sizeof axis);
        cut[3] = (span[0] + span[1]) / 2;
        is_wide = true;
    }
    return is_wide;
}

// By those of the footings from `first` on that cross it, the longest first.
// NOLINTNEXTLINE(misc-no-recursion)
static bool cut_piece(Cutter *cutter, Winding piece, size_t first, int depth) {
    if (!piece.count) return true;
    size_t end = cutter->footings.count;
    Footing best = {0};
    double longest = 0, cut[4], along[3];
    for (size_t i = first; i < end && --cutter->steps_left > 0; i++) {
        Footing footing = cutter->footings.items[i];
        double length =
            length_of(&footing) *
            share_within(cutter, &footing, winding_points(&cutter->stack, piece), piece.count);
        if (length > 0 && !array_push(&cutter->footings, footing)) return false;
        if (length > longest) best = footing;
        longest = MAX(length, longest);
    }
    bool good;
    if (longest == 0 || depth == DEEPEST) {
        good = add_piece(cutter, piece);
    } else {
        if (!find_halving(cutter, piece, cut)) {
            difference(best.ends[1], best.ends[0], along);
            cross(cutter->plane, along, cut);
            for (int axis = 0; axis < 3; axis++)
                cut[axis] /= length_of(&best);
            cut[3] = dot(cut, best.ends[0]);
        }
        Winding halves[2];
        good = winding_split(&cutter->stack, piece, cut, halves) != SIDE_BOTH
                   ? add_piece(cutter, piece)
                   : cut_piece(cutter, halves[0], end, depth + 1) &&
                         cut_piece(cutter, halves[1], end, depth + 1);
    }
    cutter->footings.count = end;
    return good;
}

// A face that no wall stands on stays whole.
static bool add_face(Cutter *cutter) {
    const Mesh *mesh = cutter->mesh;
    const uint32_t *corners = mesh->corners + mesh->face_starts[cutter->face];
    uint32_t size = mesh_face_size(mesh, cutter->face), count = MAX(size, 2) - 2;
    if (!array_reserve(&cutter->triangles, 3 * (size_t)size + 3) || !cutter->triangles.items)
        return false;
    uint32_t(*triangles)[3] = (void *)cutter->triangles.items;
    if (count && !triangulate(mesh->positions, corners, size, triangles)) return false;
    cutter->footings.count = 0;
    for (uint32_t i = 0; i < count && !cutter->footings.count; i++)
        find_footings(cutter, triangles[i]);
    if (cutter->footings.count) {
        for (uint32_t i = 0; i < count; i++) {
            find_footings(cutter, triangles[i]);
            cutter->stack.numbers.count = 0;
            if (!cut_piece(cutter, winding_push(&cutter->stack, (Points)cutter->points, 3), 0, 0))
                return false;
        }
        return true;
    }
    bool good = begin_face(cutter, false);
    for (uint32_t i = 0; good && i < size; i++)
        good = array_push(&cutter->corners, (Mix){{corners[i], corners[i], corners[i]}, {1}});
    return good;
}

// As a step from the first, so that a value which the three share stays exact.
static float mix_values(const Mix *mix, const float values[3]) {
    return values[0] + mix->weights[1] * (values[1] - values[0]) +
           mix->weights[2] * (values[2] - values[0]);
}

// NULL if there are no values, or when out of memory.
static void *mix_floats(Cutter *cutter, const void *by_vertex, size_t width) {
    if (!by_vertex) return NULL;
    float *mixed = memory_allocate(cutter->corners.count, width * sizeof *mixed);
    cutter->out_of_memory |= !mixed;
    for (size_t i = 0; mixed && i < cutter->corners.count; i++) {
        const Mix *mix = &cutter->corners.items[i];
        for (size_t part = 0; part < width; part++) {
            float values[3];
            for (int k = 0; k < 3; k++)
                values[k] = ((const float *)by_vertex)[mix->vertices[k] * width + part];
            mixed[i * width + part] = mix_values(mix, values);
        }
    }
    return mixed;
}

static Color mix_colors(const Mix *mix, const Color *by_vertex) {
    Color color = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float values[3];
        for (int k = 0; k < 3; k++)
            values[k] = (float)(by_vertex[mix->vertices[k]] >> shift & 255);
        color |= color_byte(mix_values(mix, values) / 255) << shift;
    }
    return color;
}

static bool fill_mesh(Cutter *cutter, Mesh *made, bool *is_piece) {
    const Mesh *mesh = cutter->mesh;
    made->vertex_count = (uint32_t)cutter->corners.count;
    made->face_count = (uint32_t)cutter->faces.count;
    memcpy(made->origin, mesh->origin, sizeof made->origin);
    made->positions = mix_floats(cutter, mesh->positions, 3);
    made->normals = mix_floats(cutter, mesh->normals, 3);
    made->uvs = mix_floats(cutter, mesh->uvs, 2);
    made->corners = memory_allocate(made->vertex_count, sizeof *made->corners);
    made->face_starts = memory_allocate((size_t)made->face_count + 1, sizeof *made->face_starts);
    bool good = !cutter->out_of_memory && made->corners && made->face_starts &&
                (!mesh->vertex_colors || mesh_add_vertex_colors(made));
    for (uint32_t i = 0; good && i < mesh->material_count; i++)
        good = mesh_add_material(made, &mesh->materials[i]);
    if (!good) return false;
    for (uint32_t i = 0; i < cutter->corners.count; i++) {
        made->corners[i] = i;
        if (mesh->vertex_colors)
            made->vertex_colors[i] = mix_colors(&cutter->corners.items[i], mesh->vertex_colors);
    }
    for (uint32_t i = 0; i < cutter->faces.count; i++) {
        NewFace face = cutter->faces.items[i];
        made->face_starts[i] = face.first_corner;
        is_piece[i] = face.is_piece;
        if (made->face_materials) made->face_materials[i] = mesh->face_materials[face.source];
    }
    made->face_starts[made->face_count] = made->vertex_count;
    return true;
}

bool mesh_cut_along_walls(const Level *level, const LevelPart *part, const BakePlan *plan,
                          CutMesh *result) {
    Cutter cutter = {.mesh = part->mesh,
                     .luxel = plan->settings.luxel_size,
                     .steps_left = (int64_t)part->mesh->face_count * STEPS_A_FACE +
                                   (part == level->parts.items ? STEPS_TO_START : 0)};
    bool good = true;
    for (size_t i = 0; good && i < level->parts.count; i++) {
        const LevelPart *other = &level->parts.items[i];
        int32_t shadow = plan->entities.items[other->entity].shadow;
        if (shadow == SHADOW_ALL || (shadow == SHADOW_USUAL && i == 0) ||
            (shadow == SHADOW_SELF && other == part))
            good = array_push(&cutter.walls, &level->trees->parts.items[i]);
    }
    for (; good && cutter.face < part->mesh->face_count; cutter.face++)
        good = add_face(&cutter) && !cutter.stack.out_of_memory;
    *result = (CutMesh){mesh_create_bare(), memory_allocate(cutter.faces.count, sizeof(bool))};
    good = good && result->mesh && result->is_piece &&
           fill_mesh(&cutter, result->mesh, result->is_piece);
    array_free(&cutter.walls);
    array_free(&cutter.faces);
    array_free(&cutter.corners);
    array_free(&cutter.footings);
    array_free(&cutter.triangles);
    array_free(&cutter.stack.numbers);
    if (good) return true;
    shared_release(result->mesh);
    memory_free(result->is_piece);
    return false;
}

// Mends T-junctions, so that faces which meet have the very same edges and no pixel falls between.
#include "scene/brush/brush_build.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double point[3];
    uint32_t welded; // the vertex that stands for it
} Vertex;

typedef struct {
    double along;
    uint32_t vertex;
} Stop;

typedef struct {
    BrushBuild *build;
    size_t first_corner;
    ARRAY(uint32_t) corners; // the vertex of each, from the first on
    ARRAY(Vertex) vertices;
    BoxTree tree;      // of the vertices
    ARRAY(Stop) stops; // round one face
} Seams;

static bool list_vertices(Seams *seams) {
    const Level *level = seams->build->level;
    IndexTable known = {0};
    bool good = true;
    for (size_t i = seams->first_corner; good && i < level->corners.count / 3; i++) {
        const float *corner = level_corner(level, i);
        Vertex vertex = {{corner[0], corner[1], corner[2]}, NO_INDEX};
        uint64_t key = hash_rounded(0, vertex.point);
        uint32_t index = index_table_get(&known, key);
        if (index == NO_INDEX) {
            index = (uint32_t)seams->vertices.count;
            good = array_push(&seams->vertices, vertex) && index_table_set(&known, key, index) &&
                   box_tree_add(&seams->tree, extent_between(vertex.point, vertex.point, 0), index);
        }
        good = good && array_push(&seams->corners, index);
    }
    index_table_free(&known);
    return good && box_tree_build(&seams->tree);
}

static void weld(Seams *seams) {
    Vertex *vertices = seams->vertices.items;
    for (uint32_t i = 0; i < seams->vertices.count; i++) {
        if (vertices[i].welded != NO_INDEX) continue;
        Extent box = extent_between(vertices[i].point, vertices[i].point, WELD_DISTANCE);
        for (uint32_t cursor = 0, near;
             (near = box_tree_next(&seams->tree, &box, &cursor)) != NO_INDEX;)
            if (vertices[near].welded == NO_INDEX) vertices[near].welded = i;
    }
    for (size_t i = 0; i < seams->corners.count; i++)
        seams->corners.items[i] = vertices[seams->corners.items[i]].welded;
}

static int compare_stops(const void *a, const void *b) {
    const Stop *first = a, *second = b;
    if (first->along != second->along) return first->along < second->along ? -1 : 1;
    return first->vertex < second->vertex ? -1 : 1;
}

static bool is_among(uint32_t vertex, const uint32_t *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (corners[i] == vertex) return true;
    return false;
}

// Lists an edge's start, and then the other faces' vertices that lie on it.
static bool add_edge(Seams *seams, const uint32_t *corners, uint32_t count, uint32_t edge) {
    const Vertex *vertices = seams->vertices.items;
    uint32_t start = corners[edge], end = corners[(edge + 1) % count];
    if (start == end) return true;
    if (!array_push(&seams->stops, (Stop){0, start})) return false;
    const double *from = vertices[start].point, *to = vertices[end].point;
    const double line[] = {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    size_t first = seams->stops.count;
    Extent box = extent_between(from, to, WELD_DISTANCE);
    for (uint32_t cursor = 0, near;
         (near = box_tree_next(&seams->tree, &box, &cursor)) != NO_INDEX;) {
        if (--seams->build->steps_left < 0) return false;
        const double *point = vertices[near].point;
        double reach[] = {point[0] - from[0], point[1] - from[1], point[2] - from[2]}, off[3];
        double along = dot(reach, line) / dot(line, line);
        cross(reach, line, off);
        if (along > 0 && along < 1 && vertices[near].welded == near &&
            dot(off, off) < WELD_DISTANCE * WELD_DISTANCE * dot(line, line) &&
            !is_among(near, corners, count) && !array_push(&seams->stops, (Stop){along, near}))
            return false;
    }
    qsort(seams->stops.items + first, seams->stops.count - first, sizeof(Stop), compare_stops);
    return true;
}

// A face that welding has flattened is left with no corners.
static bool mend_face(Seams *seams, LevelFace *face) {
    const uint32_t *corners = seams->corners.items + (face->first_corner - seams->first_corner);
    Level *level = seams->build->level;
    seams->stops.count = 0;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < face->corner_count; i++) {
        edges += corners[i] != corners[(i + 1) % face->corner_count];
        if (!add_edge(seams, corners, face->corner_count, i)) return false;
    }
    face->first_corner = (uint32_t)(level->corners.count / 3);
    face->corner_count = edges < 3 ? 0 : (uint32_t)seams->stops.count;
    for (uint32_t i = 0, place; i < face->corner_count; i++) {
        const Vertex *vertex = &seams->vertices.items[seams->stops.items[i].vertex];
        if (!level_add_corners(level, &vertex->point, 1, &place)) return false;
    }
    return true;
}

bool brush_mend_seams(BrushBuild *build) {
    Level *level = build->level;
    size_t first = level->parts.items[level->parts.count - 1].first_face, kept = first;
    if (first == level->faces.count) return true;
    Seams seams = {build, .first_corner = level->faces.items[first].first_corner};
    bool good = list_vertices(&seams);
    if (good) weld(&seams);
    level->corners.count = 3 * seams.first_corner;
    for (size_t i = first; good && i < level->faces.count; i++) {
        good = mend_face(&seams, &level->faces.items[i]);
        if (level->faces.items[i].corner_count) level->faces.items[kept++] = level->faces.items[i];
    }
    level->faces.count = kept;
    array_free(&seams.corners);
    array_free(&seams.vertices);
    array_free(&seams.tree);
    array_free(&seams.stops);
    return good;
}

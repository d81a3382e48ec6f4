// Finds the vertices that each cluster's corners share.
#include "scene/mesh/shape_parts.h"

#include <string.h>

typedef struct ShapeVertex Vertex;
typedef ARRAY(Vertex) Vertices;

static Vertex vertex_at(const Shape *shape, const LaidCorner *corner, size_t slot, int place) {
    Vertex vertex = {.source = corner->made_up ? MESH_NO_INDEX : corner->vertex,
                     .normal = corner->normal};
    for (int axis = 0; axis < 3; axis++)
        vertex.position[axis] = shape->groups[slot / GROUP].positions[place][axis][slot % GROUP];
    if (shape->uvs) {
        vertex.uv[0] = shape->uvs[slot / GROUP][place][0][slot % GROUP];
        vertex.uv[1] = 1 - shape->uvs[slot / GROUP][place][1][slot % GROUP];
    }
    return vertex;
}

static uint64_t hash_position_and_normal(const Vertex *vertex) {
    return hash_floats(vertex->normal, vertex->position, 3);
}

static bool same_position_and_normal(const Vertex *a, const Vertex *b) {
    return a->normal == b->normal && a->position[0] == b->position[0] &&
           a->position[1] == b->position[1] && a->position[2] == b->position[2];
}

static bool same_vertex(const Vertex *a, const Vertex *b) {
    return a->source == b->source && same_position_and_normal(a, b) && a->uv[0] == b->uv[0] &&
           a->uv[1] == b->uv[1];
}

static bool index_cluster(Shape *shape, const Cluster *cluster, const LaidCorner (*corners)[3],
                          Vertices *vertices) {
    enum { TABLE_SIZE = 8 * CLUSTER_TRIANGLES };
    uint16_t table[TABLE_SIZE] = {0}; // places in the cluster, plus 1
    if (!array_reserve(vertices, 3 * CLUSTER_TRIANGLES)) return false;
    Vertex *own = vertices->items + vertices->count;
    uint16_t count = 0;
    size_t first = (size_t)cluster->first_group * GROUP;
    for (size_t slot = first; slot < first + divide_up(cluster->count, GROUP) * GROUP; slot++) {
        for (int place = 0; place < 3; place++) {
            Vertex vertex = vertex_at(shape, &corners[slot][place], slot, place);
            size_t at = hash_mix(hash_position_and_normal(&vertex), vertex.source) % TABLE_SIZE;
            while (table[at] && !same_vertex(&own[table[at] - 1], &vertex))
                at = (at + 1) % TABLE_SIZE;
            if (!table[at]) own[(table[at] = ++count) - 1] = vertex;
            GroupCorners *group = &shape->vertices.corners[slot / GROUP];
            group->places[place][slot % GROUP] = 4 * (table[at] - 1);
            group->flipped[place] |= corners[slot][place].flipped << slot % GROUP;
        }
    }
    for (; count % MAX_LANES; count++)
        own[count] = own[0];
    vertices->count += count;
    return true;
}

static bool find_smoothed(Vertex *vertices, size_t count) {
    size_t mask = table_mask(count);
    uint32_t *table = memory_allocate_zeroed(mask + 1, sizeof *table); // vertices plus 1
    for (uint32_t i = 0; table && i < count; i++) {
        size_t at = hash_position_and_normal(&vertices[i]) & mask;
        while (table[at] && !same_position_and_normal(&vertices[table[at] - 1], &vertices[i]))
            at = (at + 1) & mask;
        if (!table[at]) table[at] = i + 1;
        vertices[i].smoothed = table[at] - 1;
    }
    memory_free(table);
    return table;
}

bool shape_index(Shape *shape, const LaidCorner (*corners)[3]) {
    ShapeVertices *indexed = &shape->vertices;
    indexed->starts =
        memory_allocate_zeroed((size_t)shape->cluster_count + 1, sizeof *indexed->starts);
    indexed->corners = memory_allocate_zeroed(shape->group_count, sizeof *indexed->corners);
    Vertices vertices = {0};
    bool succeeded = indexed->starts && indexed->corners;
    for (uint32_t i = 0; succeeded && i < shape->cluster_count; i++) {
        // A kernel finds a vertex's sums by a signed 32-bit count of floats.
        succeeded = index_cluster(shape, &shape->clusters[i], corners, &vertices) &&
                    vertices.count < INT32_MAX / 8;
        indexed->starts[i + 1] = (uint32_t)vertices.count;
    }
    indexed->items = vertices.items;
    return succeeded && find_smoothed(vertices.items, vertices.count);
}

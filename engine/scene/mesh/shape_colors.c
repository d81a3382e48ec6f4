// Gives a shape's triangles the colours of their faces and vertices.
#include "base/pool.h"
#include "scene/mesh/face_order.h"
#include "scene/mesh/shape_parts.h"

#include <stdatomic.h>

enum { CLUSTERS_PER_JOB = 64 };

typedef struct {
    const Mesh *mesh;
    const LaidCorner (*corners)[3];
    ShapeColors *colors;
    atomic_bool translucent;
} Coloring;

static void destroy(void *object) {
    ShapeColors *colors = object;
    memory_free(colors->faces);
    memory_free(colors->corners);
    memory_free(colors->uneven);
    memory_free(colors->vertices);
    memory_free(colors);
}

static bool has_own_color(const Mesh *mesh, uint32_t face) {
    return mesh->face_count && mesh->face_colors && mesh->face_color_kinds[face] != FACE_UNCOLORED;
}

// A star's made-up points have their tip's, which in a pose is the triangle's only true vertex.
static Color corner_color(const Coloring *coloring, size_t cluster, size_t slot, int place) {
    const Mesh *mesh = coloring->mesh;
    if (coloring->corners) return mesh->vertex_colors[coloring->corners[slot][place].vertex];
    const ShapeVertices *indexed = &mesh->shape->vertices;
    for (;; place = (place + 1) % 3) {
        uint16_t corner = indexed->corners[slot / GROUP].places[place][slot % GROUP] / 4;
        uint32_t source = indexed->items[indexed->starts[cluster] + corner].source;
        if (source != MESH_NO_INDEX) return mesh->vertex_colors[source];
    }
}

// Returns the bits that all its colours share.
static Color color_cluster(const Coloring *coloring, size_t index) {
    const Mesh *mesh = coloring->mesh;
    const Shape *shape = mesh->shape;
    ShapeColors *colors = coloring->colors;
    size_t first = (size_t)shape->clusters[index].first_group * GROUP;
    Color common = COLOR_WHITE, differences = 0;
    for (size_t slot = first; slot < first + divide_up(shape->clusters[index].count, GROUP) * GROUP;
         slot++) {
        bool own = has_own_color(mesh, shape->faces[slot]);
        Color color = own ? mesh->face_colors[shape->faces[slot]] : COLOR_WHITE;
        for (int place = 0; place < 3 && colors->corners; place++) {
            Color next = own ? color : corner_color(coloring, index, slot, place);
            if (place > 0) differences |= next ^ color;
            common &= color = colors->corners[slot / GROUP][place][slot % GROUP] = next;
        }
        common &= colors->faces[slot] = color;
    }
    if (colors->uneven) colors->uneven[index] = differences;
    const ShapeVertices *indexed = &shape->vertices;
    if (!colors->vertices) return common;
    for (size_t i = indexed->starts[index]; i < indexed->starts[index + 1]; i++) {
        uint32_t source = indexed->items[i].source;
        colors->vertices[i] = source == MESH_NO_INDEX ? COLOR_WHITE : mesh->vertex_colors[source];
    }
    return common;
}

static void color_clusters(void *context, size_t job, int worker) {
    (void)worker;
    Coloring *coloring = context;
    size_t end = MIN((job + 1) * CLUSTERS_PER_JOB, coloring->mesh->shape->cluster_count);
    for (size_t i = job * CLUSTERS_PER_JOB; i < end; i++)
        if (color_cluster(coloring, i) >> 24 < 255) coloring->translucent = true;
}

static ShapeColors *create_colors(const Mesh *mesh) {
    const Shape *shape = mesh->shape;
    ShapeColors *colors = memory_allocate_zeroed(1, sizeof *colors);
    if (!colors) return NULL;
    colors->shared = SHARED(destroy);
    colors->faces = memory_allocate(shape->group_count, GROUP * sizeof *colors->faces);
    bool succeeded = colors->faces;
    if (succeeded && mesh->vertex_colors) {
        colors->corners = memory_allocate(shape->group_count, sizeof *colors->corners);
        colors->uneven = memory_allocate(shape->cluster_count, sizeof *colors->uneven);
        succeeded = colors->corners && colors->uneven;
    }
    if (succeeded && mesh->vertex_colors && shape->vertices.starts) {
        colors->vertices = memory_allocate(shape_vertex_count(shape), sizeof *colors->vertices);
        succeeded = colors->vertices;
    }
    if (succeeded) return colors;
    destroy(colors);
    return NULL;
}

bool shape_color(Mesh *mesh, const LaidCorner (*corners)[3]) {
    ShapeColors *colors = mesh->colors;
    // A draw that holds the old ones keeps them.
    if (colors && (colors->shared.references > 1 || (mesh->vertex_colors && !colors->corners))) {
        shared_release(colors);
        colors = mesh->colors = NULL;
    }
    if (mesh->face_colors || mesh->vertex_colors) {
        if (!colors) colors = mesh->colors = create_colors(mesh);
        if (!colors) return false;
        Coloring coloring = {mesh, corners, colors, false};
        pool_run(divide_up(mesh->shape->cluster_count, CLUSTERS_PER_JOB), color_clusters,
                 &coloring);
        colors->translucent = coloring.translucent;
    }
    mesh->colors_are_stale = false;
    return true;
}

#include "scene/mesh/mesh_shape.h"

#include "base/pool.h"
#include "scene/mesh/face_geometry.h"
#include "scene/mesh/face_order.h"
#include "scene/mesh/shape_parts.h"
#include "scene/polygon/triangulate.h"

#include <stdatomic.h>
#include <string.h>

enum {
    RUNS_PER_JOB = 64,
    // Without colours of its own, a face on another shows only if a script colours it.
    MOST_UNCOLORED_FACES_TO_LAYER = 20000
};

typedef struct {
    const Mesh *mesh;
    Shape *shape;
    FaceOrder order;
    float (*vertex_normals)[3];
    LaidCorner (*corners)[3]; // by slot, if they are needed
    atomic_bool out_of_memory;
} Layout;

// A face on its way into the shape.
typedef struct {
    uint32_t index, start, size;
    float normal[3];
    uint32_t packed_normal;
} Face;

static void destroy_shape(void *object) {
    Shape *shape = object;
    void *blocks[] = {shape->clusters,
                      shape->bounds,
                      shape->groups,
                      shape->faces,
                      shape->marks,
                      shape->uvs,
                      shape->lightmap_uvs,
                      shape->corner_normals,
                      shape->open_edges,
                      shape->bases,
                      shape->face_cells,
                      shape->cells,
                      shape->vertices.starts,
                      shape->vertices.corners,
                      shape->vertices.items,
                      shape->rig.blocks,
                      shape->rig.skin,
                      shape->rig.morph,
                      shape};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        memory_free(blocks[i]);
}

static inline uint32_t pack_scaled(const float normal[3], float scale) {
    uint32_t packed = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float value = normal[axis] * scale * NORMAL_ONE;
        packed |= ((uint32_t)(CLAMP(value, -NORMAL_ONE, NORMAL_ONE) + 1024.5F) & 1023) << 10 * axis;
    }
    return packed;
}

static inline uint32_t pack_towards(const float normal[3], double sign) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++)
        squares += (double)normal[axis] * normal[axis];
    return squares > 0 ? pack_scaled(normal, (float)(sign / sqrt(squares))) : 0;
}

uint32_t pack_normal(const float normal[3]) {
    return pack_towards(normal, 1);
}

// A corner's normal is flipped to the side of its face's, and a corner with none takes the face's.
static void put_normal(const Layout *layout, const Face *face, uint32_t corner, size_t slot,
                       int place) {
    const Mesh *mesh = layout->mesh;
    uint32_t vertex = corner_vertex(mesh, corner),
             given = mesh->corner_normals ? mesh->corner_normals[corner] : vertex;
    const float *normal = !mesh->normals           ? layout->vertex_normals[vertex]
                          : given != MESH_NO_INDEX ? mesh->normals[given]
                                                   : (const float[3]){0};
    bool flipped =
        normal[0] * face->normal[0] + normal[1] * face->normal[1] + normal[2] * face->normal[2] < 0;
    uint32_t packed = pack_towards(normal, flipped ? -1 : 1);
    layout->shape->corner_normals[slot / GROUP][place][slot % GROUP] =
        packed ? packed : face->packed_normal;
    if (!layout->corners) return;
    layout->corners[slot][place].normal = flipped ? pack_normal(normal) : packed;
    layout->corners[slot][place].flipped = flipped;
}

// A texture's rows run downwards. `uv` may be NULL.
static void put_uv(float to[3][2][GROUP], size_t slot, int place, const float *uv) {
    to[place][0][slot % GROUP] = uv ? uv[0] : 0;
    to[place][1][slot % GROUP] = uv ? 1 - uv[1] : 0;
}

static void put_attributes(const Layout *layout, const Face *face, uint32_t corner, size_t slot,
                           int place) {
    const Mesh *mesh = layout->mesh;
    Shape *shape = layout->shape;
    uint32_t vertex = corner_vertex(mesh, corner);
    if (layout->corners) layout->corners[slot][place] = (LaidCorner){.vertex = vertex};
    if (shape->corner_normals) put_normal(layout, face, corner, slot, place);
    if (shape->uvs) put_uv(shape->uvs[slot / GROUP], slot, place, corner_uv(mesh, corner));
    if (shape->lightmap_uvs)
        put_uv(shape->lightmap_uvs[slot / GROUP], slot, place, mesh->lightmap_uvs[vertex]);
}

static void put_triangle(const Layout *layout, const Face *face, const uint32_t corners[3],
                         size_t slot) {
    Shape *shape = layout->shape;
    unsigned marks = shape->layered ? MIN(face->index - shape->bases[face->index], MARK_TOP_LAYER)
                                          << MARK_LAYER_SHIFT
                                    : 0;
    float(*positions)[3][GROUP] = shape->groups[slot / GROUP].positions;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        uint32_t next = corners[i] + 1 < face->size ? corners[i] + 1 : 0;
        marks |= (unsigned)(corners[(i + 1) % 3] == next) << i;
        const float *position =
            layout->mesh->positions[corner_vertex(layout->mesh, face->start + corners[i])];
        positions[i][0][slot % GROUP] = position[0];
        positions[i][1][slot % GROUP] = position[1];
        positions[i][2][slot % GROUP] = position[2];
    }
    if (shape->corner_normals || shape->uvs || shape->lightmap_uvs || layout->corners)
        for (int i = 0; i < 3; i++)
            put_attributes(layout, face, face->start + corners[i], slot, i);
    shape->groups[slot / GROUP].normals[slot % GROUP] = face->packed_normal;
    shape->faces[slot] = face->index;
    shape->marks[slot] = (uint8_t)marks;
}

// Each of a star's triangles runs from its middle to a tip and a notch. The middle and the notch
// are not vertices of the mesh, so they borrow the tip's colour, normal and texture coordinates.
static void put_star(const Layout *layout, const Face *face, size_t slot) {
    Shape *shape = layout->shape;
    Star star;
    star_make(layout->mesh, face->index, &star);
    for (uint32_t i = 0; i < 2 * face->size; i++, slot++) {
        uint32_t tip = i % 2 ? star.tips[i / 2].next : i / 2, notch_place = i % 2 ? 1 : 2;
        put_triangle(layout, face, (const uint32_t[]){tip, tip, tip}, slot);
        shape->marks[slot] |= 1 << 1;
        if (layout->corners)
            layout->corners[slot][0].made_up = layout->corners[slot][notch_place].made_up = true;
        for (int axis = 0; axis < 3; axis++) {
            float(*positions)[3][GROUP] = shape->groups[slot / GROUP].positions;
            positions[0][axis][slot % GROUP] = star.middle[axis];
            positions[notch_place][axis][slot % GROUP] = star.tips[i / 2].notch[axis];
        }
    }
}

// `triangles` has room for the face's. False when out of memory.
static bool put_face(const Layout *layout, const Face *face, uint32_t count,
                     uint32_t (*triangles)[3], size_t slot) {
    const Mesh *mesh = layout->mesh;
    if (count > face->size) {
        put_star(layout, face, slot);
        return true;
    }
    for (uint32_t corner = 0; corner < 3; corner++)
        triangles[0][corner] = MIN(corner, face->size - 1);
    if (face->size > 3 && !triangulate((const float(*)[3])mesh->positions,
                                       mesh->corners + face->start, face->size, triangles))
        return false;
    for (uint32_t i = 0; i < count; i++)
        put_triangle(layout, face, triangles[i], slot + i);
    return true;
}

static Face describe_face(const Mesh *mesh, uint32_t index) {
    Face face = {index, face_start(mesh, index), face_size(mesh, index), .packed_normal = 0};
    if (face.size > 2) face_normal(mesh, index, face.normal);
    face.packed_normal = pack_scaled(face.normal, 1);
    return face;
}

// Lane by lane, which compiles to vectors. Spare lanes hold a corner of the last face.
static void find_range(const Shape *shape, const Cluster *cluster, int axis, float *low,
                       float *high) {
    float lows[GROUP], highs[GROUP];
    memcpy(lows, shape->groups[cluster->first_group].positions[0][axis], sizeof lows);
    memcpy(highs, lows, sizeof highs);
    for (size_t i = 0; i < divide_up(cluster->count, GROUP); i++) {
        float(*positions)[3][GROUP] = shape->groups[cluster->first_group + i].positions;
        for (int lane = 0; lane < GROUP; lane++) {
            float a = positions[0][axis][lane], b = positions[1][axis][lane],
                  c = positions[2][axis][lane];
            float least = MIN(a, b), most = MAX(a, b);
            least = MIN(least, c);
            most = MAX(most, c);
            lows[lane] = MIN(least, lows[lane]);
            highs[lane] = MAX(most, highs[lane]);
        }
    }
    for (int lane = 1; lane < GROUP; lane++) {
        lows[0] = MIN(lows[lane], lows[0]);
        highs[0] = MAX(highs[lane], highs[0]);
    }
    *low = lows[0];
    *high = highs[0];
}

static void finish_cluster(const Layout *layout, const FaceRun *run, uint32_t number) {
    const Mesh *mesh = layout->mesh;
    Shape *shape = layout->shape;
    uint32_t index = run->first_cluster + number, face = layout->order.faces[run->first];
    Cluster cluster = {
        .first_group = run->first_group + number * (CLUSTER_TRIANGLES / GROUP),
        .count = MIN(run->triangles - number * CLUSTER_TRIANGLES, CLUSTER_TRIANGLES),
        .material = mesh->face_count && mesh->face_materials ? mesh->face_materials[face] : 0,
        .kind = face_kind(mesh, face),
    };
    for (int axis = 0; axis < 3; axis++) {
        float low, high;
        find_range(shape, &cluster, axis, &low, &high);
        shape->bounds[index / MAX_LANES].center[axis][index % MAX_LANES] = low / 2 + high / 2;
        shape->bounds[index / MAX_LANES].extent[axis][index % MAX_LANES] = high / 2 - low / 2;
    }
    shape->clusters[index] = cluster;
}

typedef ARRAY(uint32_t) Indices;

static bool put_run(const Layout *layout, const FaceRun *run, Indices *scratch) {
    const Mesh *mesh = layout->mesh;
    if (!array_reserve(scratch, 3 * (size_t)run->triangles)) return false;
    uint32_t(*triangles)[3] = (uint32_t(*)[3])scratch->items;
    size_t slot = (size_t)run->first_group * GROUP;
    Face face = {0};
    for (uint32_t i = run->first; i < run->end; i++) {
        uint32_t count = face_triangle_count(mesh, layout->order.faces[i]);
        if (!count) continue;
        face = describe_face(mesh, layout->order.faces[i]);
        if (!put_face(layout, &face, count, triangles, slot)) return false;
        slot += count;
    }
    // Lanes past the last are never drawn, but are computed with.
    while (slot % GROUP)
        put_triangle(layout, &face, (const uint32_t[3]){0}, slot++);
    for (uint32_t number = 0; number < divide_up(run->triangles, CLUSTER_TRIANGLES); number++)
        finish_cluster(layout, run, number);
    return true;
}

static void put_runs(void *context, size_t job, int worker) {
    (void)worker;
    Layout *layout = context;
    Indices scratch = {0};
    for (size_t i = job * RUNS_PER_JOB; i < MIN((job + 1) * RUNS_PER_JOB, layout->order.runs.count);
         i++)
        if (!put_run(layout, &layout->order.runs.items[i], &scratch)) layout->out_of_memory = true;
    array_free(&scratch);
}

static void measure(const Mesh *mesh, Shape *shape) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(mesh->positions[vertex][axis], low[axis]);
            high[axis] = MAX(mesh->positions[vertex][axis], high[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        shape->center[axis] = low[axis] / 2 + high[axis] / 2;
        shape->extent[axis] = high[axis] / 2 - low[axis] / 2;
    }
    for (uint32_t face = 0; face < mesh->face_count; face++)
        shape->polygonal |= face_size(mesh, face) > 3;
}

static bool find_layers(const Mesh *mesh, Shape *shape) {
    if (!mesh->face_colors && mesh->face_count > MOST_UNCOLORED_FACES_TO_LAYER) return true;
    uint32_t *bases = memory_allocate(mesh->face_count, sizeof *bases);
    if (!bases) return false;
    shape->layered = mesh_find_bases(mesh, bases);
    if (shape->layered)
        shape->bases = bases;
    else
        memory_free(bases);
    return true;
}

static void *take(Layout *layout, bool wanted, size_t count, size_t size) {
    void *block = wanted ? memory_allocate_aligned(count, size) : NULL;
    if (wanted && !block) layout->out_of_memory = true;
    return block;
}

static bool lay_out(Layout *layout, bool smooth, bool indexed) {
    const Mesh *mesh = layout->mesh;
    Shape *shape = layout->shape;
    measure(mesh, shape);
    if (!find_layers(mesh, shape) || !face_order_make(&layout->order, mesh, shape)) return false;
    if (smooth && !mesh->normals) {
        layout->vertex_normals = mesh_vertex_normals(mesh);
        if (!layout->vertex_normals) return false;
    }
    shape->cluster_count = layout->order.cluster_count;
    size_t groups = shape->group_count = layout->order.group_count, slots = groups * GROUP;
    shape->clusters = take(layout, true, shape->cluster_count, sizeof *shape->clusters);
    shape->bounds =
        memory_allocate_zeroed(divide_up(shape->cluster_count, MAX_LANES), sizeof *shape->bounds);
    shape->groups = take(layout, true, groups, sizeof *shape->groups);
    shape->faces = take(layout, true, slots, sizeof *shape->faces);
    shape->marks = take(layout, true, slots, sizeof *shape->marks);
    shape->uvs = take(layout, mesh->uvs, groups, sizeof *shape->uvs);
    shape->lightmap_uvs = take(layout, mesh->lightmap_uvs, groups, sizeof *shape->lightmap_uvs);
    layout->corners = take(layout, indexed || mesh->vertex_colors, slots, sizeof *layout->corners);
    shape->corner_normals = take(layout, smooth, groups, sizeof *shape->corner_normals);
    if (layout->out_of_memory || !shape->bounds) return false;
    pool_run(divide_up(layout->order.runs.count, RUNS_PER_JOB), put_runs, layout);
    return !layout->out_of_memory && shape_find_open_edges(shape) &&
           (!indexed || shape_index(shape, layout->corners));
}

bool mesh_lay_out(Mesh *mesh, bool smooth, bool indexed) {
    mesh_forget_shape(mesh);
    Layout layout = {.mesh = mesh, .shape = mesh->shape = memory_allocate(1, sizeof(Shape))};
    if (!layout.shape) return false;
    *layout.shape = (Shape){.shared = SHARED(destroy_shape)};
    bool succeeded =
        lay_out(&layout, smooth || indexed, indexed) && shape_color(mesh, layout.corners);
    face_order_free(&layout.order);
    memory_free(layout.vertex_normals);
    memory_free(layout.corners);
    if (!succeeded) mesh_forget_shape(mesh);
    return succeeded;
}

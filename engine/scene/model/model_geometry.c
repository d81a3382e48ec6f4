#include "scene/model/model_geometry.h"

#include "scene/mesh/mesh_builder.h"
#include "scene/mesh/mesh_draw.h"

#include <math.h>

size_t model_triangle_count(Model *model) {
    size_t count = 0;
    for (ModelPart part = {0}; model_next_part(model, &part);)
        count += part.mesh->triangle_count;
    return count;
}

// A part's vertices in its pose, and the matrix that applies to them.
typedef struct {
    const float (*positions)[3], (*normals)[3];
    Affine matrix;
    ARRAY(float) room;
} Vertices;

static bool find_vertices(const ModelPart *part, Vertices *vertices) {
    Mesh *mesh = part->mesh->mesh;
    mesh_place(mesh, part->matrix, (const double[3]){0}, vertices->matrix);
    vertices->positions = mesh->positions;
    vertices->normals = mesh->normals;
    if (!rig_moves(&part->pose)) return true;
    if (!array_reserve(&vertices->room, 6 * (size_t)mesh->vertex_count)) return false;
    float(*positions)[3] = (float(*)[3])vertices->room.items;
    float(*normals)[3] = mesh->normals ? positions + mesh->vertex_count : NULL;
    vertices->positions = positions;
    vertices->normals = normals;
    return mesh_pose_vertices(mesh, &part->pose, NULL, positions, normals);
}

typedef struct {
    double low[3], high[3], center[3], farthest_squared;
} Extent;

static void extend(Extent *extent, const Vertices *vertices, const bool *used, uint32_t count) {
    Extent own = *extent;
    for (uint32_t i = 0; i < count; i++) {
        if (used && !used[i]) continue;
        double squares = 0;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            double place = affine_apply(vertices->matrix[axis], vertices->positions[i]);
            own.low[axis] = MIN(place, own.low[axis]);
            own.high[axis] = MAX(place, own.high[axis]);
            squares += (place - own.center[axis]) * (place - own.center[axis]);
        }
        own.farthest_squared = MAX(squares, own.farthest_squared);
    }
    *extent = own;
}

static bool measure(Model *model, bool only_used, Extent *extent) {
    for (int axis = 0; axis < 3; axis++)
        extent->high[axis] = -(extent->low[axis] = INFINITY);
    Vertices vertices = {0};
    ARRAY(bool) used = {0};
    bool succeeded = true;
    for (ModelPart part = {0}; succeeded && model_next_part(model, &part);) {
        const Mesh *mesh = part.mesh->mesh;
        bool marks = only_used && mesh->face_count && mesh->vertex_count;
        succeeded =
            find_vertices(&part, &vertices) && (!marks || array_reserve(&used, mesh->vertex_count));
        if (succeeded && marks && used.items) {
            memset(used.items, false, mesh->vertex_count * sizeof(bool));
            for (uint32_t i = 0, count = mesh->face_starts[mesh->face_count]; i < count; i++)
                used.items[mesh->corners[i]] = true;
        }
        if (succeeded) extend(extent, &vertices, marks ? used.items : NULL, mesh->vertex_count);
    }
    array_free(&vertices.room);
    array_free(&used);
    return succeeded;
}

bool model_bounds(Model *model, bool only_used, double low[3], double high[3]) {
    Extent extent = {0};
    bool succeeded = measure(model, only_used, &extent);
    for (int axis = 0; axis < 3; axis++) {
        bool shows = extent.low[axis] <= extent.high[axis];
        low[axis] = shows ? extent.low[axis] : 0;
        high[axis] = shows ? extent.high[axis] : 0;
    }
    return succeeded;
}

bool model_radius(Model *model, const double center[3], double *radius) {
    Extent extent = {.center = {center[0], center[1], center[2]}};
    bool succeeded = measure(model, true, &extent);
    *radius = sqrt(extent.farthest_squared);
    return succeeded;
}

ModelCounts model_count(Model *model) {
    ModelCounts counts = {0};
    for (ModelPart part = {0}; model_next_part(model, &part);) {
        const Mesh *mesh = part.mesh->mesh;
        counts.vertices += mesh->vertex_count;
        counts.faces += mesh->face_count;
    }
    return counts;
}

bool model_pick(Model *model, const Affine placed, const double origin[3],
                const double direction[3], bool cull, MeshHit *hit) {
    Vertices vertices = {0};
    uint32_t first_face = 0;
    bool succeeded = true;
    *hit = (MeshHit){MESH_NO_INDEX, INFINITY};
    for (ModelPart part = {0}; model_next_part(model, &part);) {
        if (!(succeeded = find_vertices(&part, &vertices))) break;
        bool is_still = !rig_moves(&part.pose);
        if (is_still) mesh_expect_pick(part.mesh->mesh);
        Mesh posed = *part.mesh->mesh;
        if (!is_still) posed.tree = NULL;
        posed.positions = (float(*)[3])vertices.positions;
        Affine matrix;
        MeshHit own;
        affine_multiply(placed, vertices.matrix, matrix);
        if (mesh_pick(&posed, matrix, origin, direction, cull, &own) &&
            own.distance <= hit->distance)
            *hit = (MeshHit){first_face + own.face, own.distance};
        first_face += posed.face_count;
    }
    array_free(&vertices.room);
    return succeeded;
}

ModelCorner *model_face(Model *model, size_t face, uint32_t *size) {
    size_t first_vertex = 0;
    ModelPart part = {0};
    while (model_next_part(model, &part) && face >= part.mesh->mesh->face_count) {
        face -= part.mesh->mesh->face_count;
        first_vertex += part.mesh->mesh->vertex_count;
    }
    const Mesh *mesh = part.mesh->mesh;
    Vertices vertices = {0};
    *size = mesh_face_size(mesh, (uint32_t)face);
    ModelCorner *corners =
        find_vertices(&part, &vertices) ? memory_allocate(*size, sizeof *corners) : NULL;
    for (uint32_t i = 0; corners && i < *size; i++) {
        uint32_t vertex = mesh->corners[mesh->face_starts[face] + i];
        corners[i].vertex = first_vertex + vertex;
        for (int axis = 0; axis < 3; axis++)
            corners[i].position[axis] =
                affine_apply(vertices.matrix[axis], vertices.positions[vertex]);
    }
    array_free(&vertices.room);
    return corners;
}

// Its counts grow as parts are added to it.
static bool make_room(Mesh *whole, const ModelPart *parts, size_t count) {
    size_t vertices = 0, faces = 0, corners = 0;
    bool has_normals = false, has_uvs = false, has_second_uvs = false, has_colors = false;
    for (size_t i = 0; i < count; i++) {
        const Mesh *mesh = parts[i].mesh->mesh;
        vertices += mesh->vertex_count;
        faces += mesh->face_count;
        corners += mesh->face_starts[mesh->face_count];
        has_normals |= mesh->normals != NULL;
        has_uvs |= mesh->uvs != NULL;
        has_second_uvs |= mesh->lightmap_uvs != NULL;
        has_colors |= mesh->vertex_colors != NULL;
    }
    whole->vertex_count = (uint32_t)vertices;
    bool succeeded =
        (whole->positions = memory_allocate(vertices, sizeof *whole->positions)) &&
        (whole->face_starts = memory_allocate_zeroed(faces + 1, sizeof(uint32_t))) &&
        (whole->corners = memory_allocate(corners, sizeof(uint32_t))) &&
        (whole->face_materials = memory_allocate(faces, sizeof(uint16_t))) &&
        (!has_normals || (whole->normals = memory_allocate_zeroed(vertices, sizeof(float[3])))) &&
        (!has_uvs || (whole->uvs = memory_allocate_zeroed(vertices, sizeof(float[2])))) &&
        (!has_second_uvs ||
         (whole->lightmap_uvs = memory_allocate_zeroed(vertices, sizeof(float[2])))) &&
        (!has_colors || mesh_add_vertex_colors(whole));
    whole->vertex_count = 0;
    return succeeded;
}

// Far-off models keep their precision: a place that is far for the size of the first part becomes
// the origin.
static void choose_origin(Mesh *whole, const Vertices *vertices, uint32_t count) {
    MeshBuilder chooser = {0};
    double samples[MESH_ORIGIN_SAMPLES][3];
    size_t taken = MIN(count, MESH_ORIGIN_SAMPLES);
    for (size_t i = 0; i < taken; i++)
        for (int axis = 0; axis < 3; axis++)
            samples[i][axis] =
                affine_apply(vertices->matrix[axis], vertices->positions[i * count / taken]);
    builder_choose_origin(&chooser, samples, taken);
    memcpy(whole->origin, chooser.origin, sizeof whole->origin);
}

static void add_vertices(Mesh *whole, const Mesh *mesh, Vertices *vertices) {
    size_t first = whole->vertex_count, count = mesh->vertex_count;
    if (!first) choose_origin(whole, vertices, mesh->vertex_count);
    Affine turn = {0}; // for normals: the cofactors, near unit size
    double squares = 0;
    for (int row = 0; row < 3; row++) {
        vertices->matrix[row][3] -= whole->origin[row];
        cross(vertices->matrix[(row + 1) % 3], vertices->matrix[(row + 2) % 3], turn[row]);
        squares += dot(turn[row], turn[row]) / 3;
    }
    double scale = (affine_mirrors(vertices->matrix) ? -1 : 1) / sqrt(squares + 1e-300);
    for (size_t i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            double place = affine_apply(vertices->matrix[axis], vertices->positions[i]);
            whole->positions[first + i][axis] = fabs(place) < 1e38 ? (float)place : 0;
            if (vertices->normals)
                whole->normals[first + i][axis] =
                    mesh_vector_part(affine_apply(turn[axis], vertices->normals[i]) * scale);
        }
    }
    if (mesh->uvs) memcpy(whole->uvs + first, mesh->uvs, count * sizeof *mesh->uvs);
    if (mesh->lightmap_uvs)
        memcpy(whole->lightmap_uvs + first, mesh->lightmap_uvs, count * sizeof *mesh->uvs);
    if (mesh->vertex_colors)
        memcpy(whole->vertex_colors + first, mesh->vertex_colors, count * sizeof(Color));
    whole->vertex_count += mesh->vertex_count;
}

static bool same_material(const MeshMaterial *a, const MeshMaterial *b) {
    return a->texture == b->texture && a->emission_texture == b->emission_texture &&
           a->style.color == b->style.color && a->style.emission == b->style.emission &&
           a->style.one_sided == b->style.one_sided && a->style.unlit == b->style.unlit &&
           a->style.emits_by_second_uvs == b->style.emits_by_second_uvs;
}

// Its number in the whole, or 0 on failure.
static uint16_t share_material(Mesh *whole, const MeshMaterial *material, Error *error) {
    enum { MOST_TO_SEARCH = 1024 };
    for (uint32_t i = whole->material_count; i > 0 && whole->material_count - i < MOST_TO_SEARCH;
         i--)
        if (same_material(&whole->materials[i - 1], material)) return (uint16_t)i;
    uint16_t number = mesh_add_material(whole, material);
    if (whole->material_count == UINT16_MAX)
        error_set(error, "one mesh cannot have more than %d materials", UINT16_MAX);
    return number;
}

// Under a mirror they are turned over, so that their fronts stay outside.
static bool add_faces(Mesh *whole, const Mesh *mesh, bool mirrored, Error *error) {
    uint32_t first = whole->face_starts[whole->face_count];
    uint16_t own = 0, shared = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t start = mesh->face_starts[face], end = mesh->face_starts[face + 1];
        for (uint32_t i = start; i < end; i++)
            whole->corners[first + i] =
                whole->vertex_count + mesh->corners[mirrored ? start + end - 1 - i : i];
        if (mesh->face_materials && mesh->face_materials[face] != own) {
            own = mesh->face_materials[face];
            shared = own ? share_material(whole, &mesh->materials[own - 1], error) : 0;
            if (own && !shared) return false;
        }
        whole->face_materials[whole->face_count] = shared;
        whole->face_starts[++whole->face_count] = first + end;
    }
    return true;
}

Mesh *model_parts_join(const ModelPart *parts, size_t count, Error *error) {
    Mesh *whole = mesh_create_bare();
    Vertices vertices = {0};
    bool succeeded = whole && make_room(whole, parts, count);
    for (const ModelPart *part = parts; succeeded && count--; part++) {
        succeeded = find_vertices(part, &vertices) &&
                    add_faces(whole, part->mesh->mesh, affine_mirrors(part->matrix), error);
        if (succeeded) add_vertices(whole, part->mesh->mesh, &vertices);
    }
    array_free(&vertices.room);
    if (succeeded) return whole;
    shared_release(whole);
    return NULL;
}

static Mesh *flatten(Model *model, Error *error) {
    ARRAY(ModelPart) parts = {0};
    bool listed = true;
    for (ModelPart part = {0}; listed && model_next_part(model, &part);)
        listed = array_push(&parts, part);
    Mesh *whole = listed ? model_parts_join(parts.items, parts.count, error) : NULL;
    array_free(&parts);
    return whole;
}

// The mesh of a model that shows one, where it stands.
static Mesh *only_mesh(Model *model) {
    static const Affine identity = AFFINE_IDENTITY;
    ModelPart part = {0};
    if (!model_next_part(model, &part) || rig_moves(&part.pose)) return NULL;
    for (int i = 0; i < 12; i++)
        if (part.matrix[i / 4][i % 4] != identity[i / 4][i % 4]) return NULL;
    Mesh *mesh = part.mesh->mesh;
    return model_next_part(model, &part) ? NULL : mesh;
}

Mesh *model_data_flatten(ModelData *data, Error *error) {
    error_set_out_of_memory(error); // unless another cause turns up
    Model *model = model_create(data);
    shared_release(data);
    if (!model) return NULL;
    Mesh *mesh = shared_retain(only_mesh(model));
    if (!mesh) mesh = flatten(model, error);
    shared_release(model);
    return mesh;
}

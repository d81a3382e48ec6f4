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

bool model_bounds(Model *model, double low[3], double high[3]) {
    double least[3] = {INFINITY, INFINITY, INFINITY}, most[3] = {-INFINITY, -INFINITY, -INFINITY};
    Vertices vertices = {0};
    bool succeeded = true;
    for (ModelPart part = {0}; succeeded && model_next_part(model, &part);) {
        succeeded = find_vertices(&part, &vertices);
        for (uint32_t i = 0; succeeded && i < part.mesh->mesh->vertex_count; i++) {
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                double place = affine_apply(vertices.matrix[axis], vertices.positions[i]);
                least[axis] = MIN(place, least[axis]);
                most[axis] = MAX(place, most[axis]);
            }
        }
    }
    array_free(&vertices.room);
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = least[axis] <= most[axis] ? least[axis] : 0;
        high[axis] = least[axis] <= most[axis] ? most[axis] : 0;
    }
    return succeeded;
}

// Its counts grow as parts are added to it.
static bool make_room(Mesh *whole, Model *model) {
    size_t vertices = 0, faces = 0, corners = 0;
    bool has_normals = false, has_uvs = false, has_colors = false;
    for (ModelPart part = {0}; model_next_part(model, &part);) {
        const Mesh *mesh = part.mesh->mesh;
        vertices += mesh->vertex_count;
        faces += mesh->face_count;
        corners += mesh->face_starts[mesh->face_count];
        has_normals |= mesh->normals != NULL;
        has_uvs |= mesh->uvs != NULL;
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
    if (mesh->vertex_colors)
        memcpy(whole->vertex_colors + first, mesh->vertex_colors, count * sizeof(Color));
    whole->vertex_count += mesh->vertex_count;
}

static bool same_material(const MeshMaterial *a, const MeshMaterial *b) {
    return a->texture == b->texture && a->emission_texture == b->emission_texture &&
           a->style.color == b->style.color && a->style.emission == b->style.emission &&
           a->style.one_sided == b->style.one_sided && a->style.unlit == b->style.unlit;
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

// Of parts as glTF has them: indexed by vertex, and with no colours by face.
static Mesh *flatten(Model *model, Error *error) {
    Mesh *whole = mesh_create_bare();
    Vertices vertices = {0};
    bool succeeded = whole && make_room(whole, model);
    for (ModelPart part = {0}; succeeded && model_next_part(model, &part);) {
        succeeded = find_vertices(&part, &vertices) &&
                    add_faces(whole, part.mesh->mesh, affine_mirrors(part.matrix), error);
        if (succeeded) add_vertices(whole, part.mesh->mesh, &vertices);
    }
    array_free(&vertices.room);
    if (succeeded) return whole;
    shared_release(whole);
    return NULL;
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

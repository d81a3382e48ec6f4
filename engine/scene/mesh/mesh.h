// A polygon mesh, as its file or table gave it. All indices start at 0.
#pragma once

#include "base/numbers.h"
#include "render/triangles/mesh_style.h"

typedef enum { FACE_UNCOLORED, FACE_RGB, FACE_PALETTE } FaceColorKind;

#define MESH_NO_INDEX UINT32_MAX

// How some of a mesh's faces look. Its images are retained, and may be NULL.
typedef struct {
    Image *texture, *emission_texture;
    MaterialStyle style;
} MeshMaterial;

#define MESH_MATERIAL_DEFAULT ((MeshMaterial){.style.color = COLOR_WHITE})

// Arrays are in counted memory. One that the mesh has no use for is NULL.
typedef struct {
    Shared shared;
    uint32_t vertex_count, face_count;
    double origin[3];      // added to each position, so that far-off models keep their precision
    float (*positions)[3]; // finite
    Color *vertex_colors;

    uint32_t *face_starts;     // face f's corners are face_starts[f] up to face_starts[f + 1]
    uint32_t *corners;         // the vertex of each corner
    Color *face_colors;        // overrides the vertex colours, unless the face is FACE_UNCOLORED
    uint8_t *face_color_kinds; // present with face_colors

    // Indexed by vertex, unless the corners have indices of their own (or MESH_NO_INDEX).
    float (*normals)[3];
    uint32_t *corner_normals;
    float (*uvs)[2]; // v grows upwards from the image's bottom, as in OFF and OBJ files
    uint32_t *corner_uvs;
    float (*lightmap_uvs)[2]; // by vertex

    MeshMaterial *materials;
    uint32_t material_count;
    uint16_t *face_materials; // an index into `materials` plus 1, or 0 for none

    // What is derived for drawing, and kept up to date by mesh_edit.h. Each is shared, or NULL.
    struct Shape *shape;
    struct ShapeColors *colors;
    struct MeshMotion *motion;
    bool changes; // it has been edited after a draw, so its shape is indexed
    bool colors_are_stale;

    struct MeshTree *tree; // shared, or NULL; a copy with other positions must not have it
    uint32_t picks;        // since a vertex last moved
} Mesh;

enum { MESH_MAX_COUNT = 1 << 30 }; // of vertices, of faces and of corners

// A mesh with no arrays yet: see mesh_builder.h. NULL when out of memory.
Mesh *mesh_create_bare(void);
// Adds `vertex_colors`, all white, unless the mesh has them.
bool mesh_add_vertex_colors(Mesh *mesh);
// Adds `face_colors` and their kinds, all FACE_UNCOLORED, unless the mesh has them.
bool mesh_add_face_colors(Mesh *mesh);
// Adds a material, whose images it retains, and `face_materials`, all 0, unless the mesh has them.
// Gives its number there, or 0 when out of memory or past UINT16_MAX.
uint16_t mesh_add_material(Mesh *mesh, const MeshMaterial *material);
// Drops what is derived, so that the next draw lays the mesh out again.
void mesh_forget_shape(Mesh *mesh);

// Both are false when out of memory. Call renderer_settle first.
// Gives it new normals, which blend faces that meet at up to `crease` radians. Uses the workers.
bool mesh_smooth(Mesh *mesh, double crease);
// Makes it white, opaque and lit. What is wholly clear, or cut out by a texture, stays so.
bool mesh_make_plain(Mesh *mesh);

// Of all vertices, used or not, with `origin` added. False if there are none.
bool mesh_bounds(const Mesh *mesh, double low[3], double high[3]);
// The distance from a point to the farthest vertex.
double mesh_radius(const Mesh *mesh, const double center[3]);
size_t mesh_size_in_bytes(const Mesh *mesh);

// Folds `origin` and `pivot` into a transform, giving one that applies to `positions`.
void mesh_place(const Mesh *mesh, const double transform[3][4], const double pivot[3],
                double placed[3][4]);

typedef struct {
    uint32_t face;
    double distance; // in lengths of the ray's direction
} MeshHit;

// Builds the tree that makes picks quick, once there have been enough of them to pay for it.
void mesh_expect_pick(Mesh *mesh);
void mesh_forget_tree(Mesh *mesh);
// The first face that a ray meets, of a mesh whose `positions` are moved by `placed`. Of faces in
// one plane the last wins, as in drawing. `cull` leaves out those that face away.
bool mesh_pick(const Mesh *mesh, const double placed[3][4], const double origin[3],
               const double direction[3], bool cull, MeshHit *hit);
// The face's centre, and its normal of length 1 (or 0, if it has no area).
void mesh_face_frame(const Mesh *mesh, const double placed[3][4], uint32_t face, double center[3],
                     double normal[3]);

// A part of a normal or a texture coordinate, kept small enough to be squared as a float.
static inline float mesh_vector_part(double value) {
    return (float)CLAMP(value, -1e18, 1e18);
}

static inline uint32_t mesh_face_size(const Mesh *mesh, uint32_t face) {
    return mesh->face_starts[face + 1] - mesh->face_starts[face];
}

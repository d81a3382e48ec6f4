// The command that draws a Shape.
#pragma once

#include "render/core/boxes.h"
#include "render/core/facet.h"
#include "render/core/mipmaps.h"
#include "render/triangles/mesh_style.h"
#include "render/triangles/shape.h"

#include <stdatomic.h>

enum { FACES_PER_PART = 32768 };

// From the shape's coordinates to x and y, in pixels from the target's middle (times z, unless
// orthographic), and z, the distance along the view.
typedef struct {
    float rows[3][4];
    float near;
    float pixel;         // 1 / the focal length
    float middle, reach; // the shape lies within `reach` of z = `middle`
    float normals[3][3]; // to the world; it keeps lengths if `rigid`
    float light[3];      // so that a normal's diffuse term is its dot product with this
    bool rigid, orthographic;
    bool mirrored; // so front faces run clockwise
} Projection;

// The faces of the mesh, for the painter's order.
typedef struct {
    const float (*positions)[3];
    const uint32_t *starts, *corners;
    uint32_t count;
} Polygons;

typedef struct {
    const Mipmaps *texture, *emission_texture;
    MaterialStyle style;
} ShapeMaterial;

// A draw may move a pose on as it is prepared, in two stages. First a model's morph targets and
// joints do:
typedef struct {
    Pose result;
    const float (*joints)[3][4]; // or NULL
    const float *weights;
} Rigging;

// and then its deform.
typedef struct {
    Pose result;
    float origin[3]; // added to the positions that the formula reads
    // For smooth shading, and otherwise NULL: each vertex's sums of its triangles' normals, before
    // and after.
    float (*normal_sums)[8];
    atomic_size_t parts_left;
} Deforming;

typedef struct {
    SpatialCommand spatial;
    const Shape *shape;
    const ShapeColors *colors; // or NULL
    const Pose *pose;          // or NULL for a still shape
    Rigging *rigging;          // or NULL
    Deforming *deforming;      // or NULL
    MeshStyle style;           // its images are not to be read: these are their mipmaps
    const Mipmaps *texture;
    const Lightmap *lightmap;
    const ShapeMaterial *materials;
    SpatialCommand *glow; // under which emission is added, if any material has it
    double transform[3][4];
    float center[3], extent[3]; // the shape's, or a box that holds it as it is rigged
    const Color *face_colors;   // replace the shape's, or NULL
    Polygons polygons;

    // Filled in when the command is prepared.
    Projection projection;
    Boxes *cluster_boxes;     // NULL for a still shape of one cluster
    float *cluster_distances; // z of each one's nearest point
    float *face_distances;    // z of each one's farthest corner; NULL if triangles can tell
} ShapeCommand;

static inline const Pose *undeformed_pose(const ShapeCommand *command) {
    return command->rigging ? &command->rigging->result : command->pose;
}

static inline const Pose *drawn_pose(const ShapeCommand *command) {
    return command->deforming ? &command->deforming->result : undeformed_pose(command);
}

// An edit or a deform may take a vertex anywhere.
static inline bool shape_keeps_to_box(const ShapeCommand *command) {
    return !command->deforming && (!command->pose || command->rigging);
}

static inline size_t clusters_per_part(const ShapeCommand *command) {
    return drawn_pose(command) != command->pose ? 4 * MAX_LANES : 128 * MAX_LANES;
}

Projection shape_projection(const ShapeCommand *command, const Tile *tile);
// Whether the command's box lies wholly outside the view of a rectangle of the target.
bool shape_is_out_of_sight(const ShapeCommand *command, const View *view, Rect rect);

// Fits the bounds of some clusters to the pose's vertices, leaving out those that are NaN.
KERNEL_DECLARE(void, pose_measure, (const Shape *shape, Pose *pose, size_t first, size_t end));
// Takes the clusters of one part through the draw's stages, of which it has one at least.
KERNEL_DECLARE(void, pose_part, (ShapeCommand * command, size_t first, size_t end));
KERNEL_DECLARE(void, shape_prepare, (SpatialCommand * spatial, size_t part, Tile *scratch));
KERNEL_DECLARE(void, shape_draw, (const Command *base, Tile *tile, Rect area));

// The command that draws a Shape.
#pragma once

#include "render/core/boxes.h"
#include "render/triangles/mesh_style.h"
#include "render/triangles/shape.h"

enum { CLUSTERS_PER_PART = 2048, FACES_PER_PART = 32768 };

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
    bool mirrored;    // so front faces run clockwise
    bool exact_depth; // otherwise a face has one depth all over
} Projection;

// The faces of the mesh, for the painter's order.
typedef struct {
    const float (*positions)[3];
    const uint32_t *starts, *corners;
    uint32_t count;
} Polygons;

typedef struct {
    SpatialCommand spatial;
    const Shape *shape;
    MeshStyle style;
    double transform[3][4];
    const Color *face_colors; // replace the shape's, or NULL
    Image *const *textures;
    Polygons polygons;

    // Filled in when the command is prepared.
    Projection projection;
    Boxes *cluster_boxes;
    float *cluster_distances; // z of each one's nearest point
    float *face_distances;    // z of each one's farthest corner; NULL if triangles can tell
} ShapeCommand;

Projection shape_projection(const ShapeCommand *command, const Tile *tile);

KERNEL_DECLARE(void, shape_prepare, (SpatialCommand * spatial, size_t part, Tile *scratch));
KERNEL_DECLARE(void, shape_draw, (const Command *base, Tile *tile, Rect area));

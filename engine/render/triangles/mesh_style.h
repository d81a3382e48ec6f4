// How a mesh is drawn.
#pragma once

#include "render/core/image.h"

typedef enum { SHADING_FLAT, SHADING_SMOOTH, SHADING_UNLIT, SHADING_WIREFRAME } Shading;

// What decides which face is seen. In all three, a face that follows another in its plane and lies
// on it (a die's pip) is drawn over it.
typedef enum {
    VISIBILITY_DEPTH,   // each pixel's depth
    VISIBILITY_PAINTER, // each face's farthest vertex
    VISIBILITY_CONVEX   // nothing but dropping back faces
} Visibility;

typedef struct {
    Shading shading;
    Visibility visibility;
    bool cull;        // drop back faces
    Color tint;       // multiplies every colour, alpha too
    Color edge_color; // polygon outlines; none if its alpha is 0
    float line_width; // of outlines, wires and two-corner faces, in pixels
    float point_size;
    float light[3];  // towards the light, in the world; all 0 lights from the eye
    float ambient;   // p.light is ambient + (1 - ambient) * the diffuse term
    float value;     // p.value
    Image *texture;  // replaces the mesh's own, or NULL
    Image *lightmap; // multiplies the light, by the second texture coordinates; or NULL
    bool overbright; // in the lightmap, 128 and not 255 leaves a colour as it is
    int decal;       // above 0: it is drawn over what it lies on, and over decals of lower numbers
    bool affine;     // textures and shading ignore perspective within each triangle
    struct Deform *deform; // or NULL
} MeshStyle;

// The part of a mesh's material that is not its images.
typedef struct {
    Color color;    // multiplies the faces'
    Color emission; // times the emission texture, is added after lighting; its alpha is not used
    bool one_sided; // back faces are dropped
    bool unlit;     // no lighting touches it, not even a formula
    bool emits_by_second_uvs; // the emission texture is placed as a lightmap is
} MaterialStyle;

#define MESH_STYLE_DEFAULT                                                                         \
    ((MeshStyle){.tint = COLOR_WHITE, .line_width = 1, .point_size = 3, .ambient = 0.2F})

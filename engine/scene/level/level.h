// The part of a World that is truly 3D: a Quake map, compiled or not, or a model. It is made of
// parts: the first is the world itself, and each other belongs to an entity that can move.
// Coordinates are in the level's own units, with z up. Arrays are in counted memory.
#pragma once

#include "base/array.h"
#include "scene/mesh/mesh.h"

enum { NO_CHART = -1, CHART_STYLES = 4, NO_STYLE = 255 };

typedef enum {
    LEVEL_SOLID,  // opaque; its texture's holes are filled
    LEVEL_FENCE,  // its texture's holes show what is behind
    LEVEL_LIQUID, // it ripples. A surface that is seen from both sides is two faces
    LEVEL_SKY
} LevelMaterialKind;

typedef struct {
    LevelMaterialKind kind;
    int32_t texture;    // a slot of the world's textures; replacing its image animates it
    int32_t fullbright; // the slot of a cut-out with the texels that no shadow darkens, or -1
} LevelMaterial;

// What is drawn of a brush: a convex polygon. Hidden ones are gone, and those that only collide
// are not among them.
typedef struct {
    uint32_t first_corner, corner_count; // in `corners`, counter-clockwise from the front
    float normal[3], offset;             // of length 1; its points have dot(normal, p) = offset
    // A point's coordinate is dot(axis, p) + axis[3]: in texels of its texture from the top left,
    // and in luxels of its chart, whose first has its middle at 0, 0.
    float texture_axes[2][4], light_axes[2][4];
    uint32_t material;
    int32_t chart; // or NO_CHART, for a face that is fully lit
} LevelFace;

// A rectangle of baked light. It has a layer of luxels for each of its styles, one after another.
typedef struct {
    uint16_t width, height;
    uint8_t styles[CHART_STYLES]; // those past the last are NO_STYLE
    uint32_t first_luxel;
} LightChart;

typedef struct {
    ARRAY(LightChart) charts;
    ARRAY(Color) luxels; // 128 leaves a texture as it is, and 255 about doubles it
    uint32_t version;    // goes up whenever a luxel changes; call renderer_settle on the world first
} LevelLight;

typedef struct {
    uint32_t first_face, face_count;
    Mesh *mesh;     // retained, or NULL: what it has that is no brush, with its own lightmap
    int32_t entity; // an index into the level's entities
    float bounds[2][3];
    double transform[3][4]; // a turn and a move, from where it was made to where it is
    bool hidden;            // it is not drawn
} LevelPart;

typedef struct Level {
    Shared shared;
    ARRAY(LevelMaterial) materials;
    ARRAY(float) corners; // x, y and z in turns
    ARRAY(LevelFace) faces;
    ARRAY(LevelPart) parts;
    LevelLight light;
} Level;

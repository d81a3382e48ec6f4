// A facet is a flat piece of surface as the screen sees it: a triangle, a wall, a floor, a
// billboard or the sky. Whatever finds its pixels hands them to one painter, kernels/facet.h.
#pragma once

#include "render/core/formula.h"
#include "render/core/mipmaps.h"

// A value that is linear across the screen: `start` at the facet's origin.
typedef struct {
    float start, per_x, per_y;
} Gradient;

// A value that is linear across the surface: at a pixel it is base + weighted / the divisor.
typedef struct {
    float base;
    Gradient weighted;
} Varying;

// A facet's varyings begin with the Planes.
enum {
    VARYING_COLOR = PLANE_COUNT, // blue, green, red and alpha, 0..255
    VARYING_LIGHTMAP = VARYING_COLOR + 4,
    VARYING_COUNT = VARYING_LIGHTMAP + 2
};

enum { LIGHTMAP_LAYERS = 4, LIGHTMAP_WEIGHT_ONE = 16384 };

// Light that was worked out ahead: a weighted sum of layers, which lie one after another. Light
// changes slowly over a surface, so it needs no mipmaps.
typedef struct {
    const Color *luxels;
    int width, height, layers;
    Sampler sampler;
    uint16_t weights[LIGHTMAP_LAYERS]; // with LIGHTMAP_WEIGHT_ONE, a luxel of 128 is a light of 1
    int step_bits; // it is exact on every 2^step_bits rows of the target, and straight between them
} Lightmap;

// A picture as a lightmap in which white is a light of 1, or of 2 if it is `overbright`.
Lightmap lightmap_of(const Mipmaps *picture, bool overbright);

// A liquid's texture: each coordinate sways by a wave that runs along the other.
typedef struct {
    float reach[2], waves[2]; // along u and v, for each repeat
    float phase;              // in waves
} Ripple;

// What a surface shows.
typedef struct {
    const Mipmaps *texture;   // or NULL
    const Lightmap *lightmap; // or NULL
    const Ripple *ripple;     // or NULL
    Wrap wrap[2];
    // The texels that may be read, so that an atlas's cells stay apart, and the last mipmap level
    // that has any wholly among them.
    Rect cell;
    int last_level;
    bool plain; // it picks the nearest texel of a whole, repeating texture
} Material;

// The whole texture, as its sampler has it.
Material material_of(const Mipmaps *texture);
// Keeps to the texels from `first` up to `end` along an axis.
void material_confine(Material *material, int axis, int first, int end);

// A sky's texture goes by the direction of each pixel's ray: u by its bearing, and v by the slope
// or the angle below the horizon. On a dome, u and v are where the ray meets a squashed sphere, as
// seen from above.
typedef enum { SKY_NONE, SKY_CYLINDER, SKY_SPHERE, SKY_DOME } SkyShape;

typedef struct {
    Gradient forward, right, down; // of the ray; the first two are level
    float heading;                 // the bearing of `forward`
    float roundness; // 0 keeps a cylinder's rows straight across the screen, as Doom does
    float offset[2], scale[2];
    int rows_a_step; // a power of two: it is exact on those rows, and straight between them
} SkyMapping;

// Outlines are shaded by each pixel's distance from an edge, so they cannot fight with their face.
typedef struct {
    Color color;           // there is none if its alpha is 0
    float reach;           // in pixels
    Gradient distances[3]; // likewise
} FacetOutline;

typedef struct {
    float x, y;        // the origin, in pixels from the centre of pixel (0, 0)
    Gradient depth;    // as the depth buffer takes it
    Gradient distance; // along the view; in perspective, its reciprocal
    Gradient divisor;
    // The texels that a pixel spans are z * max(texel_steps[0], texel_steps[1] * z), where z is the
    // divisor's reciprocal: along the lines of one depth, and across them.
    float texel_steps[2];
    Material material;
    Color color;
    bool translucent; // it is blended, and leaves the depth buffer as it is
    bool solid;       // its texture's holes are filled
    bool unlit;       // no lighting touches it, not even a formula
    SkyShape sky_shape;
    unsigned changing; // a bit for each varying that is more than its base
    Varying varyings[VARYING_COUNT];
    union {
        FacetOutline outline;
        SkyMapping sky;
    };
} Facet;

static inline float gradient_value(Gradient gradient, float across, float down) {
    return gradient.start + gradient.per_x * across + gradient.per_y * down;
}

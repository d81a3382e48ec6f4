// What a script asks of a bake. Brightness is in the units of Quake's maps: with the default
// `range`, 256 leaves a texture as it is. The structs hold only 4-byte fields, with no gaps, since
// their bytes go into the cache's key.
#pragma once

#include "base/array.h"
#include "render/formula/deform.h"

enum { BAKE_MAX_LIGHTS = 1 << 16, BAKE_MAX_BOUNCES = 8, NO_FORMULA = -1, NO_SURFACE = -1 };

typedef enum {
    FALLOFF_LINEAR,
    FALLOFF_INVERSE,
    FALLOFF_INVERSE_SQUARE,
    FALLOFF_NONE,
    FALLOFF_MINIMUM, // it raises what it sees to its brightness, and adds to nothing
    FALLOFF_SOFT_INVERSE_SQUARE,
    FALLOFF_FORMULA
} Falloff;

// A falloff formula is run as a deform is. It gives a factor for each channel.
enum { FALLOFF_DISTANCE = DEFORM_U };

// Light is multiplied by 1 - min(scale * occlusion ^ gain, 1).
typedef struct {
    float scale, gain;
} OcclusionResponse;

typedef struct {
    float position[3];
    float direction[3]; // of length 1: where a spotlight or a sun shines
    float color[3], brightness;
    float fade;                       // multiplies distances
    float radius;                     // beyond which it gives nothing; may be infinite
    float outer_cosine, inner_cosine; // of a spotlight's cone; below -1 for other lights
    float angle_scale;                // how much a slanting surface is dimmed, from 0 to 1
    float bounce;                     // multiplies what bounces of it
    OcclusionResponse occlusion;
    int32_t is_sun, falloff, formula, style;
    uint32_t channels; // it lights the entities that have one of these bits
    // A material's name, or NO_SURFACE. With one it is a pattern for lights that stand
    // `surface_offset` before the faces of that name, and a cone points along their normal.
    int32_t surface;
    float surface_offset;
} BakeLight;

typedef enum { SHADOW_USUAL, SHADOW_NONE, SHADOW_SELF, SHADOW_ALL } ShadowCasting;

// How the faces of one entity take light.
typedef struct {
    float minimum[3];
    float smooth_cosine; // faces that meet at a smaller angle are smoothed; above 1 for none
    int32_t shadow;      // usually the first part casts on all, and the others on nothing
    int32_t occluded, bounces;
    uint32_t channels;
} BakeEntity;

typedef struct {
    float minimum[3];
    OcclusionResponse minimum_occlusion, bounce_occlusion;
    float occlusion_depth, occlusion_angle;
    float bounce_scale, bounce_color; // the second is how much textures tint it, from 0 to 1
    int32_t bounces;
    float range, gamma;
    float luxel_size; // on meshes
} BakeSettings;

typedef struct BakePlan {
    BakeSettings settings;
    ARRAY(BakeLight) lights;
    ARRAY(BakeEntity) entities; // one for each of the level's
    ARRAY(Deform *) formulas;   // retained
    uint64_t formula_digest;
} BakePlan;

#define BAKE_ENTITY_DEFAULT                                                                        \
    ((BakeEntity){.smooth_cosine = 2, .occluded = true, .bounces = true, .channels = 1})

static inline void bake_plan_free(BakePlan *plan) {
    for (size_t i = 0; i < plan->formulas.count; i++)
        shared_release(plan->formulas.items[i]);
    array_free(&plan->formulas);
    array_free(&plan->lights);
    array_free(&plan->entities);
}

// Works out the light of one patch. It reads nothing that another patch of the same pass writes.
#pragma once

#include "scene/baking/light_list.h"
#include "scene/baking/samples.h"

enum { GATHER_RAYS = 48 };

// The directions in which a patch looks for occlusion and for bounced light, with z its normal.
typedef struct {
    vec3s direction;
    float occlusion_weight, solid_angle;
} GatherRay;

// One pass over all the patches.
typedef struct {
    const LightScene *scene;
    const BakePlan *plan;
    const LightList *lights;
    const LightChart *charts; // whose `first_luxel` is a place in the two arrays below
    bool gathers;             // without it, there is neither occlusion nor bounce
    GatherRay rays[GATHER_RAYS];
    const vec3s *sent; // the light that left each luxel in the pass before, or NULL
    vec3s *sending;    // the same for the next pass, or NULL
} BakePass;

// The first layer is style 0's. Of the others, the brightest are kept.
typedef struct {
    int count;
    struct PatchLayer {
        uint8_t style;
        uint32_t total; // of its channels
        Color luxels[PATCH_LUXELS];
    } layers[CHART_STYLES];
} PatchLight;

KERNEL_DECLARE(void, light_patch, (const BakePass *pass, Patch patch, PatchLight *result));

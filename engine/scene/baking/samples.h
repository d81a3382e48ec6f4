// Where the luxels of a patch take their light. A luxel that lies off its face still colours the
// face's rim. Its sample goes as far towards it as it can without passing through a wall, so that
// faces in one plane agree at their seam, and no light comes in from the next room.
#pragma once

#include "scene/baking/light_scene.h"

enum { PATCH_SIDE = 8, PATCH_LUXELS = PATCH_SIDE * PATCH_SIDE };
_Static_assert((int)PATCH_LUXELS == BVH_BEAM_RAYS, "a patch's rays are one beam");

// A rectangle of a chart's luxels, which are baked together.
typedef struct {
    uint32_t chart;
    uint16_t x, y;
    uint8_t width, height;
} Patch;

// Row by row. Those past the count repeat the last.
typedef struct {
    const LightFace *face; // one of the chart's
    float positions[3][PATCH_LUXELS], normals[3][PATCH_LUXELS];
    vec3s middle;
    BvhBeam beam;
} Samples;

void place_samples(const LightScene *scene, Patch patch, Samples *samples);
// The point of the face that is nearest to one in its plane.
vec3s nearest_on_face(const LightScene *scene, const LightFace *face, vec3s point);

static inline vec3s sample_vector(const float vectors[3][PATCH_LUXELS], int index) {
    return (vec3s){{vectors[0][index], vectors[1][index], vectors[2][index]}};
}

// A plan's lights, made ready to be asked which of them reach a place.
#pragma once

#include "scene/baking/light_scene.h"

// Within a style, lights are applied in this order.
typedef enum { PHASE_ADD, PHASE_RAISE, PHASE_SUBTRACT, PHASE_COUNT } LightPhase;

// The distance at which an inverse falloff leaves a light's brightness as it is.
#define FALLOFF_UNIT 128.0F
// What is dimmer than this changes a luxel by a small part of a step.
#define FAINTEST_LIGHT 0.25F

typedef struct {
    ARRAY(BakeLight) lights; // by style, then by phase; no radius is larger than it need be
    Bvh reaches;             // a triangle for each, whose bounds are those of its reach
} LightList;

bool light_list_make(LightList *list, const LightScene *scene, const BakePlan *plan, Error *error);
void light_list_free(LightList *list);
// Sets a bit for each light whose reach touches the box, and clears the others'.
void light_list_find(const LightList *list, vec3s middle, const float half_size[3], uint32_t *bits);

static inline LightPhase light_phase(const BakeLight *light) {
    return light->falloff == FALLOFF_MINIMUM ? PHASE_RAISE
           : light->brightness < 0           ? PHASE_SUBTRACT
                                             : PHASE_ADD;
}

// Bakes a level's light, a slice of time at a time. The first pass gives direct light, and later
// ones add occlusion and bounces. The result does not depend on how the work was sliced or shared.
#pragma once

#include "scene/baking/light_scene.h"

typedef struct Bake Bake;

// Makes it the level's, in place of any that is under way. It takes over the plan's arrays, even if
// it fails. It sets the light's key, and until it is run the level shows its textures as they are.
// Call renderer_settle on the world first, as before all that follow.
Bake *bake_begin(World *world, BakePlan *plan, Error *error);
// Does what has to come before bake_run. With `preview`, direct light is shown early.
bool bake_prepare(Bake *bake, bool preview, Error *error);
// Works for about so long, on the workers. What it has done is shown a few times a second.
bool bake_run(Bake *bake, double seconds, Error *error);
bool bake_is_done(const Bake *bake);
// Frees it. The level keeps the light that it has.
void bake_end(Bake *bake);

// The level of the newest bake that has not ended, or NULL.
Level *bake_find_unfinished(void);

// Normals that blend across the edges of faces, so that a ring of them is lit as a column is.
#pragma once

#include "scene/baking/light_scene.h"

// For the faces whose entities ask for it. False when out of memory.
bool smooth_faces(LightScene *scene, const BakePlan *plan);

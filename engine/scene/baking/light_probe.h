// The baked light at a place, for what stands there. As in Quake, it is that of the ground below.
#pragma once

#include "scene/world/world.h"

// Red, green and blue, of which 1 leaves a texture as it is. Only the first call allocates.
bool light_probe(const World *world, const double point[3], double color[3], Error *error);

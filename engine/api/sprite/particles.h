// Particle systems as scripts see them.
#pragma once

#include "api/core/object.h"
#include "scene/particles/particles.h"

extern const ObjectType particles_type;

static inline ParticleSystem *check_particles(lua_State *L) {
    return object_check(L, 1, &particles_type);
}

// Draws the 2D system that is the first argument.
void particles_draw_placed(lua_State *L, const Transform *placement);

#include "base/gather.h"
#include "scene/particles/particles.h"

// Radial acceleration is away from the origin, and tangential is round the z axis through it.
INLINE void accelerate(vfloat values[PARTICLE_PROPERTIES], float seconds) {
    vfloat away[3];
    for (int axis = 0; axis < 3; axis++)
        away[axis] = values[PARTICLE_POSITION + axis] - values[PARTICLE_ORIGIN + axis];
    vfloat level = away[0] * away[0] + away[1] * away[1], least = splat_float(1e-12F);
    vfloat radial =
        values[PARTICLE_RADIAL] / sqrt_float(max_float(level + away[2] * away[2], least));
    vfloat tangential = values[PARTICLE_TANGENTIAL] / sqrt_float(max_float(level, least));
    const vfloat round[] = {-away[1], away[0], {0}};
    vfloat kept = 1 / (1 + values[PARTICLE_DAMPING] * seconds);
    for (int axis = 0; axis < 3; axis++) {
        vfloat push =
            values[PARTICLE_ACCELERATION + axis] + away[axis] * radial + round[axis] * tangential;
        vfloat velocity = (values[PARTICLE_VELOCITY + axis] + push * seconds) * kept;
        // A damped one would sink into the denormal numbers, which are slow.
        velocity = select_float(abs_float(velocity) < least, (vfloat){0}, velocity);
        values[PARTICLE_VELOCITY + axis] = velocity;
        values[PARTICLE_POSITION + axis] += velocity * seconds;
    }
}

void KERNEL(particles_advance)(ParticleSystem *system, float seconds) {
    size_t survivors = 0;
    for (size_t first = 0; first < system->count; first += LANES) {
        vfloat values[PARTICLE_PROPERTIES];
        for (int i = 0; i < PARTICLE_PROPERTIES; i++)
            values[i] = load_float(particle_values(system, i) + first);
        vfloat age = values[PARTICLE_AGE] += values[PARTICLE_AGING] * seconds;
        accelerate(values, seconds);
        values[PARTICLE_ANGLE] +=
            (values[PARTICLE_FIRST_SPIN] * (1 - age) + values[PARTICLE_LAST_SPIN] * age) * seconds;
        uint32_t alive = mask_bits((age < 1) & (lane_numbers() < (int)(system->count - first)));
        for (int i = 0; i < PARTICLE_PROPERTIES; i++)
            store_packed(particle_values(system, i) + survivors, alive, (vint)values[i]);
        survivors += __builtin_popcount(alive);
    }
    system->count = survivors;
}

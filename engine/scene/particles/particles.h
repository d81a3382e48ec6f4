// A particle system: an emitter, and the particles that it has made. Each property of theirs is an
// array, so that they move a vector at a time. In 2D, every z is 0.
#pragma once

#include "base/isa.h"
#include "render/2d/paint.h"
#include "render/core/renderer.h"

enum { PARTICLES_MAX = 1 << 20, PARTICLE_MAX_STAGES = 8, PARTICLE_MAX_FRAMES = 256 };

typedef enum {
    PARTICLE_AGE,   // 0 at birth and 1 at death
    PARTICLE_AGING, // a second's worth of that
    PARTICLE_POSITION,
    PARTICLE_VELOCITY = PARTICLE_POSITION + 3,
    PARTICLE_ACCELERATION = PARTICLE_VELOCITY + 3,
    PARTICLE_ORIGIN = PARTICLE_ACCELERATION + 3, // where the emitter was
    PARTICLE_RADIAL = PARTICLE_ORIGIN + 3,
    PARTICLE_TANGENTIAL,
    PARTICLE_DAMPING,
    PARTICLE_ANGLE,
    PARTICLE_FIRST_SPIN,
    PARTICLE_LAST_SPIN,
    PARTICLE_FIRST_SIZE, // places in the list of sizes, from 0 to 1
    PARTICLE_LAST_SIZE,
    PARTICLE_PROPERTIES
} ParticleProperty;

typedef enum {
    AREA_NONE,
    AREA_UNIFORM,
    AREA_NORMAL,
    AREA_ELLIPSE,
    AREA_BORDER_ELLIPSE,
    AREA_BORDER_RECTANGLE
} AreaShape;

typedef enum { INSERT_TOP, INSERT_BOTTOM, INSERT_RANDOM } InsertMode;

// A pair is the range from which each new particle takes a value.
typedef struct {
    int dimensions;
    double position[3];
    double direction[3]; // in 2D, only the first, which is an angle
    double spread;
    AreaShape area_shape;
    double area[3], area_angle;
    bool outward; // directions count from the line that leads from the area's centre
    InsertMode insert_mode;
    double rate, duration; // a duration below 0 is for ever
    double lifetime[2], speed[2], radial[2], tangential[2], damping[2], rotation[2];
    double acceleration[2][3];
    double spin[2], spin_variation; // at birth and at death
    double size_variation;
} Emitter;

// How a particle looks in the course of its life.
typedef struct {
    double sizes[PARTICLE_MAX_STAGES], colors[PARTICLE_MAX_STAGES][4];
    Rect frames[PARTICLE_MAX_FRAMES];
    int size_count, color_count, frame_count;
    bool has_offset; // or else it is the middle
    double offset[2];
    bool faces_motion;
} ParticleLook;

typedef enum { EMITTER_ACTIVE, EMITTER_PAUSED, EMITTER_STOPPED } EmitterState;

typedef struct {
    Shared shared;
    Image *image; // a reference
    Emitter emitter;
    ParticleLook look;

    EmitterState state;
    double elapsed;          // of the emitter's duration
    double owed;             // the part of a particle that the rate has built up
    double last_position[3]; // of the emitter, at the last update
    uint64_t random;

    size_t count, capacity; // the particles are in the order that they are drawn
    size_t stride;          // between one property's array and the next
    float *values;
} ParticleSystem;

static inline float *particle_values(const ParticleSystem *system, int property) {
    return system->values + (size_t)property * system->stride;
}

// `capacity` is 1 to PARTICLES_MAX. NULL when out of memory.
ParticleSystem *particles_create(Image *image, int dimensions, size_t capacity, uint64_t seed);
// Also resets the system. False, with nothing changed, when out of memory.
bool particles_resize(ParticleSystem *system, size_t capacity);
void particles_reset(ParticleSystem *system);
void particles_stop(ParticleSystem *system);
// As many of `count` as there is room for.
void particles_emit(ParticleSystem *system, size_t count);
void particles_update(ParticleSystem *system, double seconds);
// The point of the image that lies on a particle's position.
Point particles_offset(const ParticleSystem *system);

// Both are false when out of memory. The image may not be the target.
bool particles_draw_2d(const ParticleSystem *system, Renderer *renderer, const Transform *transform,
                       Paint paint);
bool particles_draw_3d(const ParticleSystem *system, Renderer *renderer, const double origin[3],
                       Color tint, float light, float value);

// Moves the particles on, and drops the dead.
KERNEL_DECLARE(void, particles_advance, (ParticleSystem * system, float seconds));

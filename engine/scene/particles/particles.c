// The emitter. Its chances come from a generator of its own, so a script's math.random goes the
// same way with or without particles.
#include "scene/particles/particles.h"

#include "base/cglm.h"
#include "base/memory.h"
#include "render/core/tile.h"

#include <string.h>

static void destroy(void *object) {
    ParticleSystem *system = object;
    shared_release(system->image);
    memory_free(system->values);
    memory_free(system);
}

ParticleSystem *particles_create(Image *image, int dimensions, size_t capacity, uint64_t seed) {
    ParticleSystem *system = memory_allocate(1, sizeof *system);
    if (!system) return NULL;
    *system = (ParticleSystem){
        .shared = SHARED(destroy),
        .image = shared_retain(image),
        .emitter = {.dimensions = dimensions, .direction = {0, 0, 1}, .duration = -1},
        .look = {.sizes = {1}, .size_count = 1, .colors = {{1, 1, 1, 1}}, .color_count = 1},
        .random = seed,
    };
    if (particles_resize(system, capacity)) return system;
    destroy(system);
    return NULL;
}

bool particles_resize(ParticleSystem *system, size_t capacity) {
    // An odd number of cache lines, so that the arrays do not compete for one set.
    size_t stride = (divide_up(capacity, MAX_LANES) | 1) * MAX_LANES;
    float *values = memory_allocate_zeroed(stride * PARTICLE_PROPERTIES, sizeof *values);
    if (!values) return false;
    memory_free(system->values);
    system->values = values;
    system->stride = stride;
    system->capacity = capacity;
    particles_reset(system);
    return true;
}

void particles_reset(ParticleSystem *system) {
    system->count = 0;
    system->elapsed = system->owed = 0;
}

void particles_stop(ParticleSystem *system) {
    system->state = EMITTER_STOPPED;
    system->elapsed = system->owed = 0;
}

// From 0 up to 1, by SplitMix64.
static double chance(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static double between(uint64_t *state, double low, double high) {
    return low + (high - low) * chance(state);
}

static float pick(uint64_t *state, const double range[2]) {
    return (float)between(state, range[0], range[1]);
}

static double normal(uint64_t *state) {
    double radius = sqrt(-2 * log(1 - chance(state)));
    return radius * cos(2 * M_PI * chance(state));
}

static void set_heading(double angle, vec3 direction) {
    glm_vec3_copy((vec3){(float)cos(angle), (float)sin(angle), 0}, direction);
}

// Any direction within `spread` / 2 of the unit vector `middle`, each as likely as the next.
static void scatter(uint64_t *state, vec3 middle, double spread, vec3 result) {
    double height = between(state, cos(MIN(fabs(spread) / 2, M_PI)), 1);
    double turn = 2 * M_PI * chance(state), radius = sqrt(1 - height * height);
    vec3 across, along;
    glm_vec3_crossn(middle, fabsf(middle[0]) < 0.5F ? GLM_XUP : GLM_YUP, across);
    glm_vec3_cross(middle, across, along);
    for (int axis = 0; axis < 3; axis++)
        result[axis] = (float)(middle[axis] * height +
                               (across[axis] * cos(turn) + along[axis] * sin(turn)) * radius);
}

// Moves a point of the box from -1 to 1 onto a side, which is picked by its share of the surface.
static void move_to_side(uint64_t *state, const Emitter *emitter, vec3 point) {
    double x = fabs(emitter->area[0]), y = fabs(emitter->area[1]), z = fabs(emitter->area[2]);
    const double shares[] = {z > 0 ? y * z : y, z > 0 ? x * z : x, z > 0 ? x * y : 0};
    double picked = chance(state) * (shares[0] + shares[1] + shares[2]);
    int axis = picked < shares[0] ? 0 : picked <= shares[0] + shares[1] ? 1 : 2;
    point[axis] = point[axis] < 0 ? -1 : 1;
}

// From the emitter's position. An area with no height is flat in 3D too.
static void pick_place(uint64_t *state, const Emitter *emitter, vec3 place) {
    AreaShape shape = emitter->area_shape;
    int dimensions = emitter->area[2] == 0 ? 2 : 3;
    glm_vec3_zero(place);
    if (shape == AREA_NONE) return;
    if (shape == AREA_ELLIPSE || shape == AREA_BORDER_ELLIPSE) {
        if (dimensions == 2)
            set_heading(2 * M_PI * chance(state), place);
        else
            scatter(state, GLM_XUP, 2 * M_PI, place);
        if (shape == AREA_ELLIPSE)
            glm_vec3_scale(place, (float)pow(chance(state), 1.0 / dimensions), place);
    } else {
        for (int axis = 0; axis < dimensions; axis++)
            place[axis] = (float)(shape == AREA_NORMAL ? normal(state) : between(state, -1, 1));
        if (shape == AREA_BORDER_RECTANGLE) move_to_side(state, emitter, place);
    }
    double x = place[0] * emitter->area[0], y = place[1] * emitter->area[1];
    double cosine = cos(emitter->area_angle), sine = sin(emitter->area_angle);
    place[0] = (float)(x * cosine - y * sine);
    place[1] = (float)(x * sine + y * cosine);
    place[2] *= (float)emitter->area[2];
}

static void pick_direction(uint64_t *state, const Emitter *emitter, vec3 place, vec3 direction) {
    if (emitter->dimensions == 2) {
        double angle = emitter->direction[0] + (emitter->outward ? atan2f(place[1], place[0]) : 0) +
                       between(state, -emitter->spread / 2, emitter->spread / 2);
        set_heading(angle, direction);
        return;
    }
    vec3 middle;
    bool outward = emitter->outward && glm_vec3_norm2(place) > 0;
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = outward ? place[axis] : (float)emitter->direction[axis];
    glm_vec3_normalize(middle);
    scatter(state, middle, emitter->spread, direction);
}

// `way` is how far the emitter had got from its last position to its present one.
static void create_particle(ParticleSystem *system, size_t index, double way) {
    const Emitter *emitter = &system->emitter;
    uint64_t *state = &system->random;
    float values[PARTICLE_PROPERTIES] = {0};
    vec3 place, direction;
    pick_place(state, emitter, place);
    pick_direction(state, emitter, place, direction);
    float speed = pick(state, emitter->speed), lifetime = pick(state, emitter->lifetime);
    for (int axis = 0; axis < 3; axis++) {
        double last = system->last_position[axis];
        float origin = (float)(last + (emitter->position[axis] - last) * way);
        values[PARTICLE_ORIGIN + axis] = origin;
        values[PARTICLE_POSITION + axis] = origin + place[axis];
        values[PARTICLE_VELOCITY + axis] = direction[axis] * speed;
        values[PARTICLE_ACCELERATION + axis] =
            (float)between(state, emitter->acceleration[0][axis], emitter->acceleration[1][axis]);
    }
    values[PARTICLE_AGING] = lifetime > 0 ? 1 / lifetime : INFINITY;
    values[PARTICLE_RADIAL] = pick(state, emitter->radial);
    values[PARTICLE_TANGENTIAL] = pick(state, emitter->tangential);
    values[PARTICLE_DAMPING] = pick(state, emitter->damping);
    values[PARTICLE_ANGLE] = pick(state, emitter->rotation);
    for (int end = 0; end < 2; end++) {
        // As in LÖVE, each spin varies by a share of the other.
        double reach = emitter->spin[!end] * emitter->spin_variation / 2;
        values[PARTICLE_FIRST_SPIN + end] =
            (float)(emitter->spin[end] + between(state, -reach, reach));
        values[PARTICLE_FIRST_SIZE + end] =
            (float)fabs(end - chance(state) * emitter->size_variation);
    }
    for (int i = 0; i < PARTICLE_PROPERTIES; i++)
        particle_values(system, i)[index] = values[i];
}

// How many of the `older` particles go above the next of `count` new ones.
static size_t count_above(ParticleSystem *system, size_t older, size_t count) {
    if (system->emitter.insert_mode == INSERT_TOP) return 0;
    if (system->emitter.insert_mode == INSERT_BOTTOM) return older;
    double highest = pow(chance(&system->random), 1 / (double)count); // of `count` chances
    return MIN((size_t)((1 - highest) * (double)(older + 1)), older);
}

// The first is made `way` along the emitter's move, and each of the rest `step` farther. They are
// put in from the top down, so that no older particle is moved twice.
static void add_particles(ParticleSystem *system, size_t count, double way, double step) {
    count = MIN(count, system->capacity - system->count);
    size_t older = system->count;
    system->count += count;
    for (; count > 0; count--) {
        size_t above = count_above(system, older, count);
        older -= above;
        for (int i = 0; above && i < PARTICLE_PROPERTIES; i++) {
            float *values = particle_values(system, i) + older;
            memmove(values + count, values, above * sizeof *values);
        }
        create_particle(system, older + count - 1, way + step * (double)(count - 1));
    }
}

void particles_emit(ParticleSystem *system, size_t count) {
    if (system->state == EMITTER_ACTIVE) add_particles(system, count, 1, 0);
}

static void run_emitter(ParticleSystem *system, double seconds) {
    const Emitter *emitter = &system->emitter;
    bool ends = emitter->duration >= 0 && system->elapsed + seconds > emitter->duration;
    double running = ends ? MAX(emitter->duration - system->elapsed, 0) : seconds;
    double owed = system->owed + emitter->rate * running, due = floor(owed);
    if (due > 0) {
        double step = 1 / (emitter->rate * seconds);
        add_particles(system, (size_t)MIN(due, PARTICLES_MAX), (1 - system->owed) * step, step);
    }
    system->owed = owed - due;
    system->elapsed += seconds;
    if (ends) particles_stop(system);
}

void particles_update(ParticleSystem *system, double seconds) {
    if (seconds == 0) return;
    KERNEL_FOR_CPU(particles_advance)(system, (float)seconds);
    if (system->state == EMITTER_ACTIVE) run_emitter(system, seconds);
    memcpy(system->last_position, system->emitter.position, sizeof system->last_position);
}

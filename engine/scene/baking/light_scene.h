// A level as light meets it: the faces of brushes and of meshes in one list, where they were made,
// with a tree of their triangles.
#pragma once

#include "base/cglm.h"
#include "scene/baking/bake_plan.h"
#include "scene/collision/bvh.h"
#include "scene/level/level.h"
#include "scene/world/world.h"

#include <string.h>

// The kinds of the tree's triangles, whose ids are their faces.
enum {
    MEETS_OPAQUE = 1,
    MEETS_SKY = 2,
    MEETS_CUTOUT = 4, // where its texture has no hole
    MEETS_OWN = 8,    // it shades its own part alone
    MEETS_GROUND = 16 // what stands near it takes its light
};

enum { NO_FACE = -1, NO_CUTOUT = -1 };

typedef struct {
    uint32_t first_corner, corner_count;
    vec3s normal;
    float offset;
    float texture_axes[2][4], light_axes[2][4]; // as a LevelFace's
    int32_t chart, next_in_chart;
    int32_t part, entity, cutout;
    int32_t texture_name; // a place in the level's text, or NO_SURFACE
    uint32_t kinds;
    int32_t two_sided; // light reaches it from behind too
    float albedo[3];
} LightFace;

typedef struct LightScene {
    Shared shared;
    ARRAY(LightFace) faces;
    ARRAY(vec3s) corners;
    ARRAY(vec3s) normals;       // of each corner: 0 on a flat face
    ARRAY(int32_t) chart_faces; // the first of each chart, or NO_FACE
    ARRAY(Image *) cutouts;     // retained
    Bvh tree;
    bool has_tree;
    bool has_uncut_shadows; // they are cast by more than the world's brushes, which cut each other
} LightScene;

// With no plan, every entity has the defaults. NULL when out of memory.
LightScene *light_scene_create(const World *world, const BakePlan *plan);
// Does nothing the second time.
bool light_scene_build_tree(LightScene *scene, Error *error);

// What a ray from a face needs, to tell what shades that face.
typedef struct {
    const LightScene *scene;
    int32_t part;
} Shaded;

// A ray that stops at the sky and at all that shades the face. The caller aims it.
BvhRay light_scene_ray(const LightScene *scene, const LightFace *face, Shaded *shaded);

static inline vec3s vec3_at(const float *values) {
    return (vec3s){{values[0], values[1], values[2]}};
}

static inline vec3s vec3_along(vec3s start, vec3s direction, float distance) {
    return glms_vec3_add(start, glms_vec3_scale(direction, distance));
}

static inline float coordinate_on(const float axis[4], vec3s point) {
    return glms_vec3_dot(vec3_at(axis), point) + axis[3];
}

static inline void aim_ray(BvhRay *ray, vec3s origin, vec3s direction, float limit) {
    for (int axis = 0; axis < 3; axis++) {
        ray->origin[axis] = origin.raw[axis];
        ray->direction[axis] = direction.raw[axis];
    }
    ray->limit = limit;
}

// Two vectors of length 1, square to the normal and to each other.
static inline void find_tangents(vec3s normal, vec3s tangents[2]) {
    vec3s other = fabsf(normal.z) < 0.9F ? (vec3s){{0, 0, 1}} : (vec3s){{1, 0, 0}};
    tangents[0] = glms_vec3_normalize(glms_vec3_cross(other, normal));
    tangents[1] = glms_vec3_cross(normal, tangents[0]);
}

static inline vec3s mesh_corner_position(const Mesh *mesh, uint32_t corner) {
    const float *position = mesh->positions[mesh->corners[corner]];
    return (vec3s){{(float)(mesh->origin[0] + position[0]), (float)(mesh->origin[1] + position[1]),
                    (float)(mesh->origin[2] + position[2])}};
}

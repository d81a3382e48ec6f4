#include "scene/baking/smoothing.h"

#include "base/sort.h"
#include "scene/baking/digest.h"

enum { MOST_NEIGHBOURS = 128, PLACES_A_UNIT = 64 };

typedef struct {
    uint32_t face, corner;
} Corner;

static float smooth_cosine(const LightScene *scene, const BakePlan *plan, size_t face) {
    return plan->entities.items[scene->faces.items[face].entity].smooth_cosine;
}

static uint64_t place_of(const LightFace *face, vec3s point) {
    uint64_t digest = digest_word(1, (uint64_t)face->part);
    for (int axis = 0; axis < 3; axis++)
        digest = digest_word(
            digest, (uint64_t)llrintf(CLAMP(point.raw[axis], -1e15F, 1e15F) * PLACES_A_UNIT));
    return digest;
}

// It grows with the angle, so that cutting a face in two changes little.
static float weight_of(const LightScene *scene, Corner at) {
    const LightFace *face = &scene->faces.items[at.face];
    const vec3s *corners = scene->corners.items + face->first_corner;
    uint32_t count = face->corner_count, own = at.corner - face->first_corner;
    vec3s before = glms_vec3_sub(corners[(own + count - 1) % count], corners[own]);
    vec3s after = glms_vec3_sub(corners[(own + 1) % count], corners[own]);
    return 1 - glms_vec3_dot(glms_vec3_normalize(before), glms_vec3_normalize(after));
}

// `meeting` are the numbers of the corners at one place.
static void blend(LightScene *scene, const BakePlan *plan, const Corner *corners,
                  const uint32_t *meeting, uint32_t count) {
    uint32_t step = (uint32_t)divide_up(count, MOST_NEIGHBOURS);
    for (uint32_t i = 0; i < count; i++) {
        Corner own = corners[meeting[i]];
        vec3s normal = scene->faces.items[own.face].normal, sum = {0};
        float least = smooth_cosine(scene, plan, own.face);
        for (uint32_t k = i % step; k < count; k += step) {
            Corner other = corners[meeting[k]];
            vec3s theirs = scene->faces.items[other.face].normal;
            float limit = MAX(least, smooth_cosine(scene, plan, other.face));
            if (glms_vec3_dot(normal, theirs) >= limit)
                sum = vec3_along(sum, theirs, weight_of(scene, other));
        }
        scene->normals.items[own.corner] = glms_vec3_normalize(vec3_along(sum, normal, 1e-4F));
    }
}

bool smooth_faces(LightScene *scene, const BakePlan *plan) {
    size_t most = 0;
    for (size_t i = 0; i < scene->faces.count; i++)
        if (smooth_cosine(scene, plan, i) <= 1) most += scene->faces.items[i].corner_count;
    Corner *corners = memory_allocate(most, sizeof *corners);
    uint64_t *keys = memory_allocate(2 * most, sizeof *keys);
    uint32_t *values = memory_allocate(2 * most, sizeof *values), count = 0;
    bool has_room = corners && keys && values;
    for (uint32_t i = 0; has_room && i < scene->faces.count; i++) {
        const LightFace *face = &scene->faces.items[i];
        if (smooth_cosine(scene, plan, i) > 1) continue;
        for (uint32_t k = face->first_corner; k < face->first_corner + face->corner_count; k++) {
            corners[count] = (Corner){i, k};
            keys[count] = place_of(face, scene->corners.items[k]);
            values[count] = count;
            count++;
        }
    }
    if (count) {
        Keyed sorted = {keys, values}, spare = {keys + most, values + most};
        sort_keyed(&sorted, &spare, count, UINT64_MAX);
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            while (end < count && sorted.keys[end] == sorted.keys[first])
                end++;
            blend(scene, plan, corners, sorted.values + first, end - first);
        }
    }
    memory_free(corners);
    memory_free(keys);
    memory_free(values);
    return has_room;
}

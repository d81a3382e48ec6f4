#include "scene/baking/light_list.h"

#include "base/sort.h"
#include "scene/baking/samples.h"

static const float SURFACE_SPACING = 128, EVERYWHERE = 1e15F;

static float reach_of(const BakeLight *light) {
    float brightness = fabsf(light->brightness), steps = brightness / FAINTEST_LIGHT;
    float reach = light->falloff == FALLOFF_LINEAR    ? brightness
                  : light->falloff == FALLOFF_INVERSE ? FALLOFF_UNIT * steps
                                                      : FALLOFF_UNIT * sqrtf(steps);
    bool fades = light->falloff != FALLOFF_NONE && light->falloff != FALLOFF_MINIMUM &&
                 light->falloff != FALLOFF_FORMULA;
    return MIN(fades ? reach / light->fade : EVERYWHERE, MIN(light->radius, EVERYWHERE));
}

static bool add_light(LightList *list, BakeLight light, Error *error) {
    if (list->lights.count == BAKE_MAX_LIGHTS)
        return fail(error, "there are more lights than the limit of %d", BAKE_MAX_LIGHTS);
    light.radius = reach_of(&light);
    return array_push(&list->lights, light) || fail_memory(error);
}

static bool cover_face(LightList *list, const LightScene *scene, const LightFace *face,
                       BakeLight light, Error *error) {
    const vec3s *corners = scene->corners.items + face->first_corner;
    vec3s tangents[2], first = corners[0], steps[2];
    int counts[2];
    find_tangents(face->normal, tangents);
    for (int i = 0; i < 2; i++) {
        float low = 0, high = 0;
        for (uint32_t k = 1; k < face->corner_count; k++) {
            float along = glms_vec3_dot(glms_vec3_sub(corners[k], corners[0]), tangents[i]);
            low = MIN(along, low);
            high = MAX(along, high);
        }
        counts[i] = (int)CLAMP(ceilf((high - low) / SURFACE_SPACING), 1, BAKE_MAX_LIGHTS);
        steps[i] = glms_vec3_scale(tangents[i], (high - low) / (float)counts[i]);
        first = vec3_along(vec3_along(first, tangents[i], low), steps[i], 0.5F);
    }
    memcpy(light.direction, face->normal.raw, sizeof light.direction);
    for (int row = 0; row < counts[1]; row++)
        for (int column = 0; column < counts[0]; column++) {
            vec3s point =
                vec3_along(vec3_along(first, steps[0], (float)column), steps[1], (float)row);
            point = nearest_on_face(scene, face, point);
            point = vec3_along(point, face->normal, light.surface_offset);
            memcpy(light.position, point.raw, sizeof light.position);
            if (!add_light(list, light, error)) return false;
        }
    return true;
}

static bool add_lights(LightList *list, const LightScene *scene, BakeLight light, Error *error) {
    if (light.surface == NO_SURFACE) return add_light(list, light, error);
    for (size_t i = 0; i < scene->faces.count; i++) {
        const LightFace *face = &scene->faces.items[i];
        if (face->texture_name == light.surface && !cover_face(list, scene, face, light, error))
            return false;
    }
    return true;
}

static bool add_in_order(LightList *list, const LightScene *scene, const BakePlan *plan,
                         Error *error) {
    size_t count = plan->lights.count;
    uint64_t *keys = memory_allocate(2 * count, sizeof *keys);
    uint32_t *values = memory_allocate(2 * count, sizeof *values);
    bool added = (keys && values) || fail_memory(error);
    if (added && count) {
        for (uint32_t i = 0; i < count; i++) {
            const BakeLight *light = &plan->lights.items[i];
            keys[i] = (uint64_t)light->style * PHASE_COUNT + light_phase(light);
            values[i] = i;
        }
        Keyed sorted = {keys, values}, spare = {keys + count, values + count};
        sort_keyed(&sorted, &spare, (uint32_t)count, UINT16_MAX);
        for (size_t i = 0; added && i < count; i++)
            added = add_lights(list, scene, plan->lights.items[sorted.values[i]], error);
    }
    memory_free(keys);
    memory_free(values);
    return added;
}

bool light_list_make(LightList *list, const LightScene *scene, const BakePlan *plan, Error *error) {
    if (!add_in_order(list, scene, plan, error)) return false;
    BvhTriangle *reaches = memory_allocate(list->lights.count, sizeof *reaches);
    if (!reaches) return fail_memory(error);
    for (uint32_t i = 0; i < list->lights.count; i++) {
        const BakeLight *light = &list->lights.items[i];
        reaches[i] = (BvhTriangle){.id = i, .kinds = 1};
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++)
                reaches[i].corners[corner][axis] =
                    light->position[axis] + (float)(corner - 1) * light->radius;
    }
    bool built = bvh_build(&list->reaches, reaches, list->lights.count, error);
    memory_free(reaches);
    return built;
}

void light_list_free(LightList *list) {
    array_free(&list->lights);
    bvh_free(&list->reaches);
}

static bool set_bit(void *bits, const BvhTriangle *reach) {
    ((uint32_t *)bits)[reach->id / 32] |= 1U << reach->id % 32;
    return true;
}

void light_list_find(const LightList *list, vec3s middle, const float half_size[3],
                     uint32_t *bits) {
    memset(bits, 0, divide_up(list->lights.count, 32) * sizeof *bits);
    bvh_visit_box(&list->reaches, glms_vec3_sub(middle, vec3_at(half_size)).raw,
                  glms_vec3_add(middle, vec3_at(half_size)).raw, BVH_ALL_KINDS, set_bit, bits);
}

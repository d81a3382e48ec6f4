// A lane is a luxel. Nothing is summed across lanes, so their number does not show.
#include "scene/baking/patch_light.h"

#include "base/simd.h"

enum { MOST_VECTORS = PATCH_LUXELS / LANES };

#define EACH_VECTOR(i, lighter) for (ptrdiff_t i = 0; i < (lighter)->vectors; i++)
#define EACH_OF_3(k) _Pragma("GCC unroll 3") for (int k = 0; k < 3; k++)

typedef struct {
    vfloat channels[3][MOST_VECTORS];
} Light;

typedef struct {
    const BakePass *pass;
    const BakeEntity *entity;
    Samples samples;
    BvhRay ray;
    int count, vectors;
    float occlusion[PATCH_LUXELS];
    OcclusionResponse response; // that `openness` was worked out for
    vfloat openness[MOST_VECTORS];
    Light sum, sending;
} Lighter;

INLINE vfloat vector_of(const float *values, ptrdiff_t index) {
    return load_float(values + index * LANES);
}

static const vfloat *find_openness(Lighter *lighter, OcclusionResponse response) {
    if (!lighter->pass->gathers || !lighter->entity->occluded) response = (OcclusionResponse){0};
    if (response.scale == lighter->response.scale && response.gain == lighter->response.gain)
        return lighter->openness;
    lighter->response = response;
    for (int i = 0; i < lighter->count; i++) {
        float dirt = response.scale > 0 ? lighter->occlusion[i] : 0;
        if (dirt > 0 && response.gain != 1) dirt = (float)pow((double)dirt, (double)response.gain);
        lighter->openness[i / LANES][i % LANES] = 1 - MIN(dirt * response.scale, 1);
    }
    return lighter->openness;
}

// The cosine between a direction and each normal: below 0 where the light is behind.
INLINE vfloat facing(const Lighter *lighter, ptrdiff_t index, const vfloat direction[3]) {
    vfloat cosine = {0};
    EACH_OF_3(k) cosine += vector_of(lighter->samples.normals[k], index) * direction[k];
    return lighter->samples.face->two_sided ? abs_float(cosine) : cosine;
}

static void cast_beam(Lighter *lighter, vec3s direction, float limit, BvhBeamHits *hits) {
    aim_ray(&lighter->ray, lighter->samples.middle, direction, limit);
    KERNEL(bvh_cast_beam)(&lighter->pass->scene->tree, &lighter->ray, &lighter->samples.beam, hits);
}

// What the faces that a beam met send back along it.
static void fetch_sent(const Lighter *lighter, vec3s direction, const BvhBeamHits *hits,
                       Light *sent) {
    const BakePass *pass = lighter->pass;
    for (int i = 0; i < lighter->count; i++) {
        vec3s light = {0};
        const LightFace *face = &pass->scene->faces.items[hits->ids[i]];
        if (hits->kinds[i] && face->chart != NO_CHART &&
            glms_vec3_dot(face->normal, direction) < 0) {
            const LightChart *chart = &pass->charts[face->chart];
            vec3s point = vec3_along(sample_vector(lighter->samples.positions, i), direction,
                                     hits->distances[i]);
            float u = coordinate_on(face->light_axes[0], point) + 0.5F;
            float v = coordinate_on(face->light_axes[1], point) + 0.5F;
            size_t x = (uint32_t)CLAMP(u, 0, (float)(chart->width - 1));
            size_t y = (uint32_t)CLAMP(v, 0, (float)(chart->height - 1));
            light = pass->sent[chart->first_luxel + y * chart->width + x];
        }
        EACH_OF_3(k)((float *)sent->channels[k])[i] = light.raw[k];
    }
}

// Finds the occlusion, and starts the sums with the bounced light.
static void gather(Lighter *lighter) {
    const BakePass *pass = lighter->pass;
    const BakeSettings *settings = &pass->plan->settings;
    vec3s normal = lighter->samples.face->normal, tangents[2];
    find_tangents(normal, tangents);
    float depth = settings->occlusion_depth;
    Light sent = {0};
    for (const GatherRay *ray = pass->rays; ray < pass->rays + GATHER_RAYS; ray++) {
        vec3s way = glms_vec3_scale(normal, ray->direction.z);
        way = vec3_along(vec3_along(way, tangents[0], ray->direction.x), tangents[1],
                         ray->direction.y);
        BvhBeamHits hits;
        for (int i = lighter->count; i < lighter->vectors * LANES; i++) {
            hits.distances[i] = depth;
            hits.kinds[i] = 0;
        }
        cast_beam(lighter, way, pass->sent ? INFINITY : depth, &hits);
        if (pass->sent) fetch_sent(lighter, way, &hits, &sent);
        const vfloat ways[] = {splat_float(way.x), splat_float(way.y), splat_float(way.z)};
        EACH_VECTOR(i, lighter) {
            vfloat distance = vector_of(hits.distances, i);
            vint solid = (load_uint(hits.kinds + i * LANES) & ~(uint32_t)MEETS_SKY) != 0;
            vfloat closeness = select_float(solid, 1 - distance / depth, (vfloat){0});
            store_float(lighter->occlusion + i * LANES,
                        vector_of(lighter->occlusion, i) +
                            max_float(closeness, (vfloat){0}) * ray->occlusion_weight);
            // As in Quake's tools, what is nearer than FALLOFF_UNIT counts as if it were that far.
            vfloat farness = min_float(distance / FALLOFF_UNIT, splat_float(1));
            vfloat weight = max_float(facing(lighter, i, ways), (vfloat){0}) * farness * farness *
                            (ray->solid_angle * settings->bounce_scale);
            EACH_OF_3(k) lighter->sum.channels[k][i] += sent.channels[k][i] * weight;
        }
    }
    const vfloat *openness = find_openness(lighter, settings->bounce_occlusion);
    EACH_VECTOR(i, lighter) {
        // Bounced light is pi times too bright there, which a second bounce must not repeat.
        EACH_OF_3(k) lighter->sending.channels[k][i] = lighter->sum.channels[k][i] / (float)M_PI;
        EACH_OF_3(k) lighter->sum.channels[k][i] *= openness[i];
    }
}

INLINE vfloat slant(const BakeLight *light, vfloat cosine) {
    return select_float(cosine >= 0, 1 - light->angle_scale + light->angle_scale * cosine,
                        (vfloat){0});
}

// Both of these give the light that arrives, but for its colour. False if none does.

static bool shine_sun(Lighter *lighter, const BakeLight *light, Light *arriving) {
    vec3s way = glms_vec3_negate(vec3_at(light->direction));
    const LightFace *face = lighter->samples.face;
    if (glms_vec3_dot(way, face->normal) < -1e-3F && !face->two_sided) return false;
    BvhBeamHits hits;
    memset(hits.kinds, 0, sizeof hits.kinds);
    cast_beam(lighter, way, INFINITY, &hits);
    const vfloat ways[] = {splat_float(way.x), splat_float(way.y), splat_float(way.z)};
    EACH_VECTOR(i, lighter) {
        vint open = (load_uint(hits.kinds + i * LANES) & ~(uint32_t)MEETS_SKY) == 0;
        vfloat cosine = max_float(facing(lighter, i, ways), (vfloat){0});
        vfloat value = select_float(open, slant(light, cosine) * light->brightness, (vfloat){0});
        EACH_OF_3(k) arriving->channels[k][i] = value;
    }
    return true;
}

INLINE vfloat fall_off(const BakeLight *light, vfloat distance) {
    vfloat far = distance * light->fade, units = far / FALLOFF_UNIT;
    float brightness = light->brightness;
    switch (light->falloff) {
    case FALLOFF_LINEAR:
        return max_float(fabsf(brightness) - far, (vfloat){0}) * copysignf(1, brightness);
    case FALLOFF_INVERSE: return brightness / units;
    case FALLOFF_INVERSE_SQUARE: return brightness / (units * units);
    case FALLOFF_SOFT_INVERSE_SQUARE: return brightness / ((units + 1) * (units + 1));
    default: return splat_float(brightness);
    }
}

INLINE vfloat within_cone(const BakeLight *light, const vfloat way[3]) {
    vfloat cosine = {0};
    EACH_OF_3(k) cosine -= way[k] * light->direction[k];
    float soft = MAX(light->inner_cosine - light->outer_cosine, 1e-9F);
    return clamp_float((cosine - light->outer_cosine) / soft, 0, 1);
}

static void apply_formula(const Lighter *lighter, const BakeLight *light, const float *distances,
                          Light *arriving) {
    const float *inputs[DEFORM_INPUT_COUNT] = {[FALLOFF_DISTANCE] = distances};
    Light factors;
    float *outputs[3];
    EACH_OF_3(k) {
        inputs[DEFORM_POSITION + k] = lighter->samples.positions[k];
        inputs[DEFORM_NORMAL + k] = lighter->samples.normals[k];
        outputs[k] = (float *)factors.channels[k];
    }
    const Deform *formula = lighter->pass->plan->formulas.items[light->formula];
    KERNEL(deform_run)(formula, inputs, outputs, (size_t)lighter->count);
    EACH_VECTOR(i, lighter) {
        EACH_OF_3(k) arriving->channels[k][i] *= clamp_float(factors.channels[k][i], 0, 1e9F);
    }
}

static bool shine_lamp(Lighter *lighter, const BakeLight *light, Light *arriving) {
    const Samples *samples = &lighter->samples;
    vfloat distances[MOST_VECTORS];
    uint64_t lit = 0;
    EACH_VECTOR(i, lighter) {
        vfloat way[3], squared = {0};
        EACH_OF_3(k) {
            way[k] = light->position[k] - vector_of(samples->positions[k], i);
            squared += way[k] * way[k];
        }
        distances[i] = max_float(sqrt_float(squared), splat_float(1e-3F));
        vfloat inverse = 1 / distances[i], value = fall_off(light, distances[i]);
        EACH_OF_3(k) way[k] *= inverse;
        if (light->falloff != FALLOFF_MINIMUM) value *= slant(light, facing(lighter, i, way));
        if (light->outer_cosine >= -1) value *= within_cone(light, way);
        vint reached = (distances[i] <= light->radius) & (value != 0);
        EACH_OF_3(k) arriving->channels[k][i] = select_float(reached, value, (vfloat){0});
        lit |= (uint64_t)mask_bits(reached) << i * LANES;
    }
    lit &= UINT64_MAX >> (PATCH_LUXELS - lighter->count);
    if (!lit) return false;
    if (light->falloff == FALLOFF_FORMULA)
        apply_formula(lighter, light, (const float *)distances, arriving);
    const BvhLeaf *blocker = NULL;
    for (; lit; lit &= lit - 1) {
        int i = __builtin_ctzll(lit);
        vec3s start = sample_vector(samples->positions, i);
        // It stops short, so that a light which lies on a surface is not hidden by it.
        aim_ray(&lighter->ray, start, glms_vec3_sub(vec3_at(light->position), start), 1 - 0x1p-12F);
        if (!KERNEL(bvh_hits_any)(&lighter->pass->scene->tree, &lighter->ray, &blocker)) continue;
        EACH_OF_3(k)((float *)arriving->channels[k])[i] = 0;
    }
    return true;
}

static void apply_light(Lighter *lighter, const BakeLight *light) {
    Light arriving;
    if (!(light->channels & lighter->entity->channels) ||
        !(light->is_sun ? shine_sun : shine_lamp)(lighter, light, &arriving))
        return;
    const vfloat *openness = find_openness(lighter, light->occlusion);
    LightPhase phase = light_phase(light);
    float bounce = light->style == 0 && phase == PHASE_ADD ? light->bounce : 0;
    EACH_VECTOR(i, lighter) {
        EACH_OF_3(k) {
            vfloat value = arriving.channels[k][i] * light->color[k];
            vfloat *sum = &lighter->sum.channels[k][i];
            lighter->sending.channels[k][i] += value * bounce;
            value *= openness[i];
            *sum = phase == PHASE_RAISE ? max_float(*sum, value) : *sum + value;
        }
    }
}

static void raise_to_minimum(Lighter *lighter) {
    const BakeSettings *settings = &lighter->pass->plan->settings;
    const vfloat *openness = find_openness(lighter, settings->minimum_occlusion);
    EACH_OF_3(k) {
        float minimum = MAX(lighter->entity->minimum[k], settings->minimum[k]);
        vfloat *sum = lighter->sum.channels[k];
        EACH_VECTOR(i, lighter) sum[i] = max_float(sum[i], minimum * openness[i]);
    }
}

// Turns the sum into a layer, and empties it. Light that is too bright keeps its hue.
static void end_layer(Lighter *lighter, int style, PatchLight *result) {
    const BakeSettings *settings = &lighter->pass->plan->settings;
    struct PatchLayer layer = {.style = (uint8_t)style};
    EACH_VECTOR(i, lighter) {
        vfloat values[3], brightest = splat_float(255);
        EACH_OF_3(k) {
            values[k] = clamp_float(lighter->sum.channels[k][i] * settings->range, 0, 1e9F);
            lighter->sum.channels[k][i] = (vfloat){0};
            for (int lane = 0; lane < LANES && settings->gamma != 1; lane++)
                values[k][lane] =
                    (float)(255 * pow(values[k][lane] / 255.0, 1.0 / settings->gamma));
            brightest = max_float(values[k], brightest);
        }
        vuint color = splat_uint(255);
        EACH_OF_3(k)
        color = color << 8 | (vuint)round_to_int(clamp_float(values[k] * 255 / brightest, 0, 255));
        store_uint(layer.luxels + i * LANES, color);
    }
    for (int i = 0; i < lighter->count; i++)
        EACH_OF_3(k) layer.total += layer.luxels[i] >> 8 * k & 255;
    if (style != 0 && layer.total == 0) return;
    struct PatchLayer *place = &result->layers[MIN(result->count, CHART_STYLES - 1)];
    if (result->count == CHART_STYLES) {
        for (int i = 1; i < CHART_STYLES; i++)
            if (result->layers[i].total < place->total) place = &result->layers[i];
        if (place->total >= layer.total) return;
    } else {
        result->count++;
    }
    *place = layer;
}

static void send(const Lighter *lighter, Patch patch) {
    const LightChart *chart = &lighter->pass->charts[patch.chart];
    vec3s *first = lighter->pass->sending + chart->first_luxel;
    for (int i = 0; i < lighter->count; i++) {
        size_t x = patch.x + i % patch.width, y = patch.y + i / patch.width;
        EACH_OF_3(k) {
            first[y * chart->width + x].raw[k] =
                lighter->sending.channels[k][i / LANES][i % LANES] *
                lighter->samples.face->albedo[k];
        }
    }
}

void KERNEL(light_patch)(const BakePass *pass, Patch patch, PatchLight *result) {
    Lighter lighter = {.pass = pass, .response.scale = -1};
    place_samples(pass->scene, patch, &lighter.samples);
    const Samples *samples = &lighter.samples;
    Shaded shaded;
    lighter.ray = light_scene_ray(pass->scene, samples->face, &shaded);
    lighter.entity = &pass->plan->entities.items[samples->face->entity];
    lighter.count = samples->beam.count;
    lighter.vectors = (int)divide_up(lighter.count, LANES);
    if (pass->gathers && lighter.entity->channels & 1) gather(&lighter);

    uint32_t near[BAKE_MAX_LIGHTS / 32];
    light_list_find(pass->lights, samples->middle, samples->beam.half_size, near);
    int style = 0;
    bool raised = false;
    result->count = 0;
    for (size_t word = 0; word < divide_up(pass->lights->lights.count, 32); word++)
        EACH_BIT(bit, near[word]) {
            const BakeLight *light = &pass->lights->lights.items[word * 32 + bit];
            if (!raised && (light->style != 0 || light_phase(light) != PHASE_ADD)) {
                raise_to_minimum(&lighter);
                raised = true;
            }
            if (light->style != style) end_layer(&lighter, style, result);
            style = light->style;
            apply_light(&lighter, light);
        }
    if (!raised) raise_to_minimum(&lighter);
    end_layer(&lighter, style, result);
    if (pass->sending) send(&lighter, patch);
}

#include "scene/baking/samples.h"

// A sample keeps this far from surfaces: a part of a luxel's size, up to the usual one.
static const float CLEARANCE = 1.0F / 32, USUAL_LUXEL = 16;
enum { MOST_CROSSINGS = 5 };

typedef struct {
    const LightScene *scene;
    BvhRay ray;
    vec3s first, steps[2]; // the chart's luxels, in the face's plane
    float luxel_size, clearance;
} Placer;

typedef struct {
    vec3s point;
    float squared_distance;
    const LightFace *face;
} Nearest;

// How far from `start` to `end` the point is that lies nearest, from 0 to 1.
static float part_of_edge(vec3s start, vec3s end, vec3s point) {
    vec3s edge = glms_vec3_sub(end, start);
    float part = glms_vec3_dot(glms_vec3_sub(point, start), edge) / glms_vec3_norm2(edge);
    return CLAMP(part, 0, 1);
}

static bool face_holds(const LightScene *scene, const LightFace *face, vec3s point) {
    const vec3s *corners = scene->corners.items + face->first_corner;
    vec3s size = glms_vec3_abs(face->normal);
    int along = size.x > MAX(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    int u = (along + 1) % 3, v = (along + 2) % 3;
    bool inside = false;
    for (uint32_t i = 0, last = face->corner_count - 1; i < face->corner_count; last = i++) {
        vec3s a = glms_vec3_sub(corners[last], point), b = glms_vec3_sub(corners[i], point);
        if ((a.raw[v] > 0) != (b.raw[v] > 0))
            inside ^= (a.raw[u] * b.raw[v] > a.raw[v] * b.raw[u]) == (b.raw[v] > 0);
    }
    return inside;
}

vec3s nearest_on_face(const LightScene *scene, const LightFace *face, vec3s point) {
    if (face_holds(scene, face, point)) return point;
    const vec3s *corners = scene->corners.items + face->first_corner;
    vec3s nearest = corners[0];
    for (uint32_t i = 0, last = face->corner_count - 1; i < face->corner_count; last = i++) {
        vec3s on_edge = vec3_along(corners[last], glms_vec3_sub(corners[i], corners[last]),
                                   part_of_edge(corners[last], corners[i], point));
        if (glms_vec3_distance2(on_edge, point) < glms_vec3_distance2(nearest, point))
            nearest = on_edge;
    }
    return nearest;
}

static Nearest nearest_in_chart(const LightScene *scene, const LightFace *face, vec3s point) {
    Nearest best = {point, INFINITY, face};
    for (;; face = &scene->faces.items[face->next_in_chart]) {
        vec3s nearest = nearest_on_face(scene, face, point);
        float squared = glms_vec3_distance2(nearest, point);
        if (squared < best.squared_distance) best = (Nearest){nearest, squared, face};
        if (face->next_in_chart == NO_FACE) return best;
    }
}

// Moves a point of a face away from the edges that it is close to.
static vec3s keep_off_edges(const Placer *placer, const LightFace *face, vec3s point) {
    const vec3s *corners = placer->scene->corners.items + face->first_corner;
    float clearance = placer->clearance;
    vec3s moved = point, middle = {0};
    for (uint32_t i = 0, last = face->corner_count - 1; i < face->corner_count; last = i++) {
        middle = vec3_along(middle, corners[i], 1 / (float)face->corner_count);
        vec3s edge = glms_vec3_sub(corners[i], corners[last]);
        vec3s on_edge =
            vec3_along(corners[last], edge, part_of_edge(corners[last], corners[i], moved));
        if (glms_vec3_distance2(on_edge, moved) >= clearance * clearance) continue;
        vec3s inwards = glms_vec3_normalize(glms_vec3_cross(face->normal, edge));
        float depth = glms_vec3_dot(glms_vec3_sub(moved, on_edge), inwards);
        moved = vec3_along(moved, inwards, clearance - depth);
    }
    if (glms_vec3_eqv(moved, point) || face_holds(placer->scene, face, moved)) return moved;
    // The face is too narrow here.
    float way = glms_vec3_distance(point, middle);
    return vec3_along(point, glms_vec3_sub(middle, point), MIN(placer->luxel_size / 2 / way, 1));
}

static vec3s normal_at(const LightScene *scene, const LightFace *face, vec3s point) {
    const vec3s *corners = scene->corners.items + face->first_corner;
    const vec3s *normals = scene->normals.items + face->first_corner;
    if (glms_vec3_norm2(normals[0]) == 0) return face->normal;
    vec3s sum = {0};
    for (uint32_t i = 0, last = face->corner_count - 1; i < face->corner_count; last = i++) {
        float part = part_of_edge(corners[last], corners[i], point);
        vec3s edge = glms_vec3_sub(corners[i], corners[last]);
        float distance = glms_vec3_distance(vec3_along(corners[last], edge, part), point);
        vec3s normal = vec3_along(normals[last], glms_vec3_sub(normals[i], normals[last]), part);
        sum = vec3_along(sum, normal, 1 / MAX(distance, 1e-6F));
    }
    return glms_vec3_dot(sum, face->normal) > 0 ? glms_vec3_normalize(sum) : face->normal;
}

typedef struct {
    vec3s normal;
    float distance;
} Side;

// The side by which a ray leaves the solids that it starts in, or one that it starts on. Solids may
// overlap, so those that it enters soon are counted. False if it starts in the open.
static bool find_way_out(Placer *placer, vec3s point, vec3s way, Side *side) {
    float touching = placer->clearance / 4, from = -touching;
    for (int entered = 0, crossed = 0; crossed < MOST_CROSSINGS; crossed++) {
        BvhHit hit;
        aim_ray(&placer->ray, vec3_along(point, way, from), way, INFINITY);
        if (!bvh_find_nearest(&placer->scene->tree, &placer->ray, &hit)) return false;
        *side = (Side){placer->scene->faces.items[hit.triangle.id].normal, from + hit.distance};
        entered += glms_vec3_dot(side->normal, way) > 0 ? -1 : 1;
        if (entered < 0 || side->distance < touching) return true;
        if (side->distance > 4 * placer->luxel_size) return false;
        from = side->distance + touching;
    }
    return false;
}

// Where something stands on a face that was not cut round it, a sample may be inside that or on
// its side. It would be black, and darken the face beside it, so it comes out by the nearest side.
static vec3s dig_out(Placer *placer, vec3s normal, vec3s point) {
    vec3s tangents[2], out = point;
    find_tangents(normal, tangents);
    float nearest = 1.5F * placer->luxel_size;
    // Walls seldom run along these.
    static const float ways[][2] = {{0.8F, 0.6F}, {-0.6F, 0.8F}, {-0.8F, -0.6F}, {0.6F, -0.8F}};
    for (size_t i = 0, open_ways = 0; i < COUNT_OF(ways); i++) {
        vec3s way = vec3_along(glms_vec3_scale(tangents[0], ways[i][0]), tangents[1], ways[i][1]);
        Side side = {0};
        if (!find_way_out(placer, point, way, &side)) {
            if (++open_ways > 1) return point; // one may have miscounted sides that coincide
            continue;
        }
        float depth = side.distance * glms_vec3_dot(side.normal, way);
        vec3s beside = vec3_along(point, side.normal, depth + placer->clearance);
        if (side.distance < placer->clearance / 4) return beside;
        if (depth < nearest) out = beside;
        nearest = MIN(depth, nearest);
    }
    return out;
}

// Goes from `start` towards `goal`, and stops short of what is in the way.
static vec3s approach(Placer *placer, vec3s start, vec3s goal) {
    float distance = glms_vec3_distance(start, goal);
    if (!(distance > placer->clearance / 4)) return start;
    vec3s way = glms_vec3_scale(glms_vec3_sub(goal, start), 1 / distance);
    BvhHit hit;
    aim_ray(&placer->ray, start, way, distance + placer->clearance);
    if (!bvh_find_nearest(&placer->scene->tree, &placer->ray, &hit)) return goal;
    return vec3_along(start, way, MAX(hit.distance - placer->clearance, 0));
}

static void find_luxels(Placer *placer, const LightFace *face) {
    vec3s u = vec3_at(face->light_axes[0]), v = vec3_at(face->light_axes[1]);
    vec3s across = glms_vec3_cross(v, face->normal), down = glms_vec3_cross(face->normal, u);
    float volume = glms_vec3_dot(across, u), inverse = fabsf(volume) > 1e-20F ? 1 / volume : 0;
    placer->steps[0] = glms_vec3_scale(across, inverse);
    placer->steps[1] = glms_vec3_scale(down, inverse);
    vec3s corner = placer->first = placer->scene->corners.items[face->first_corner];
    for (int i = 0; i < 2; i++)
        placer->first = vec3_along(placer->first, placer->steps[i],
                                   -coordinate_on(face->light_axes[i], corner));
    placer->luxel_size = inverse != 0 ? sqrtf(fabsf(inverse)) : USUAL_LUXEL;
    placer->clearance = MIN(placer->luxel_size, USUAL_LUXEL) * CLEARANCE;
}

static void bound_samples(Samples *samples) {
    BvhBeam *beam = &samples->beam;
    for (int axis = 0; axis < 3; axis++) {
        float *values = samples->positions[axis], low = values[0], high = values[0];
        for (int i = 0; i < beam->count; i++) {
            low = MIN(values[i], low);
            high = MAX(values[i], high);
        }
        for (int i = beam->count; i < PATCH_LUXELS; i++) {
            values[i] = values[i - 1];
            samples->normals[axis][i] = samples->normals[axis][i - 1];
        }
        samples->middle.raw[axis] = (low + high) / 2;
        beam->half_size[axis] = (high - low) / 2;
        for (int i = 0; i < PATCH_LUXELS; i++)
            beam->offsets[axis][i] = values[i] - samples->middle.raw[axis];
    }
}

void place_samples(const LightScene *scene, Patch patch, Samples *samples) {
    const LightFace *face = &scene->faces.items[scene->chart_faces.items[patch.chart]];
    Shaded shaded;
    Placer placer = {scene, .ray = light_scene_ray(scene, face, &shaded)};
    placer.ray.kinds &= ~MEETS_CUTOUT;
    find_luxels(&placer, face);
    bool is_cut = face->part == 0 && !scene->has_uncut_shadows;
    samples->face = face;
    samples->beam.count = patch.width * patch.height;
    for (int i = 0; i < samples->beam.count; i++) {
        int x = patch.x + i % patch.width, y = patch.y + i / patch.width;
        vec3s luxel = vec3_along(vec3_along(placer.first, placer.steps[0], (float)x),
                                 placer.steps[1], (float)y);
        Nearest nearest = nearest_in_chart(scene, face, luxel);
        vec3s start = vec3_along(keep_off_edges(&placer, nearest.face, nearest.point), face->normal,
                                 placer.clearance);
        vec3s point = is_cut ? start : dig_out(&placer, face->normal, start);
        // In a corner, it has come out of one wall and is still in the other.
        point = glms_vec3_eqv(point, start)
                    ? approach(&placer, start, vec3_along(luxel, face->normal, placer.clearance))
                    : dig_out(&placer, face->normal, point);
        vec3s normal = normal_at(scene, nearest.face, nearest.point);
        for (int axis = 0; axis < 3; axis++) {
            samples->positions[axis][i] = point.raw[axis];
            samples->normals[axis][i] = normal.raw[axis];
        }
    }
    bound_samples(samples);
}

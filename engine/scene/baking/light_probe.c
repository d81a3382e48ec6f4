#include "scene/baking/light_probe.h"

#include "scene/baking/light_scene.h"

// Feet may be a little below the ground that they stand on.
static const float HEADROOM = 1;

static void read_chart(const Level *level, const LightFace *face, vec3s point, double color[3]) {
    const LightChart *chart = &level->light.charts.items[face->chart];
    const int sizes[] = {chart->width, chart->height};
    size_t places[2][2];
    float weights[2][2];
    for (int i = 0; i < 2; i++) {
        float coordinate = coordinate_on(face->light_axes[i], point);
        coordinate = CLAMP(coordinate, 0, (float)(sizes[i] - 1));
        places[i][0] = (size_t)coordinate;
        places[i][1] = MIN(places[i][0] + 1, (size_t)sizes[i] - 1);
        weights[i][1] = coordinate - (float)places[i][0];
        weights[i][0] = 1 - weights[i][1];
    }
    color[0] = color[1] = color[2] = 0;
    for (size_t layer = 0; layer < CHART_STYLES && chart->styles[layer] != NO_STYLE; layer++)
        for (int i = 0; i < 4; i++) {
            size_t place = (layer * chart->height + places[1][i / 2]) * chart->width;
            Color luxel = level->light.luxels.items[chart->first_luxel + place + places[0][i % 2]];
            double weight = weights[0][i % 2] * weights[1][i / 2] *
                            level->style_brightness[chart->styles[layer]] / 128;
            for (int channel = 0; channel < 3; channel++)
                color[channel] += weight * (luxel >> (16 - 8 * channel) & 255);
        }
}

bool light_probe(const World *world, const double point[3], double color[3], Error *error) {
    Level *level = world->level;
    if (!level->light_scene) level->light_scene = light_scene_create(world, NULL);
    LightScene *scene = level->light_scene;
    if (!(scene ? light_scene_build_tree(scene, error) : fail_memory(error))) return false;
    vec3s start;
    for (int axis = 0; axis < 3; axis++)
        start.raw[axis] = (float)CLAMP(point[axis], -1e15, 1e15);
    start.z += HEADROOM;
    color[0] = color[1] = color[2] = 1;
    // Over a void, a wall or the ceiling has to do.
    static const vec3s ways[] = {{{0, 0, -1}}, {{1, 0, 0}},  {{-1, 0, 0}},
                                 {{0, 1, 0}},  {{0, -1, 0}}, {{0, 0, 1}}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        BvhRay ray = {.kinds = MEETS_GROUND};
        BvhHit hit;
        aim_ray(&ray, start, ways[i], INFINITY);
        if (!bvh_find_nearest(&scene->tree, &ray, &hit)) continue;
        const LightFace *face = &scene->faces.items[hit.triangle.id];
        if (glms_vec3_dot(face->normal, ways[i]) > 0) continue;
        if (face->chart != NO_CHART)
            read_chart(level, face, vec3_along(start, ways[i], hit.distance), color);
        break;
    }
    return true;
}

// The sprites of cases/sprites.lua, for the peers. Arguments: the frame's width and height, the
// count, the side, "keyed" or "alpha", the scale and the angle.
#pragma once

#include "peer.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width, height, count, side;
    bool keyed;
    double scale, angle;
    uint32_t *frame;
    uint32_t *sprite; // premultiplied ARGB
    struct {
        int x, y;
    } * places;
} Scene;

static inline int next_below(uint64_t *seed, int limit) {
    *seed = *seed * 16807 % 2147483647;
    return (int)(*seed % (uint64_t)limit);
}

static inline uint32_t disc_pixel(const Scene *scene, int x, int y) {
    double radius = scene->side / 2.0,
           inside = 1 - hypot(x + 0.5 - radius, y + 0.5 - radius) / radius;
    if (inside <= 0) return 0;
    uint32_t alpha = scene->keyed ? 255 : (uint32_t)(inside * 255 + 0.5);
    return alpha << 24 | alpha * x / scene->side << 16 | alpha * y / scene->side << 8 | alpha;
}

static inline Scene scene_from_arguments(int count, char **arguments) {
    if (count != 8) exit(2);
    Scene scene = {.width = (int)strtol(arguments[1], NULL, 10),
                   .height = (int)strtol(arguments[2], NULL, 10),
                   .count = (int)strtol(arguments[3], NULL, 10),
                   .side = (int)strtol(arguments[4], NULL, 10),
                   .keyed = strcmp(arguments[5], "keyed") == 0,
                   .scale = strtod(arguments[6], NULL),
                   .angle = strtod(arguments[7], NULL)};
    scene.frame = calloc((size_t)scene.width * scene.height, sizeof *scene.frame);
    scene.sprite = calloc((size_t)scene.side * scene.side, sizeof *scene.sprite);
    scene.places = calloc(scene.count, sizeof *scene.places);
    if (!scene.frame || !scene.sprite || !scene.places) exit(1);
    for (int i = 0; i < scene.side * scene.side; i++)
        scene.sprite[i] = disc_pixel(&scene, i % scene.side, i / scene.side);
    uint64_t seed = 1;
    for (int i = 0; i < scene.count; i++) {
        scene.places[i].x = next_below(&seed, scene.width - scene.side);
        scene.places[i].y = next_below(&seed, scene.height - scene.side);
    }
    return scene;
}

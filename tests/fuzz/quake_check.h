// Reads a Quake level from files that are only in memory, and checks every index in the result.
#pragma once

#include "formats/quake/quake.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// What any file that the level names holds, if its name has this ending.
static const char *asset_ending, *asset_bytes;
static size_t asset_size;

static bool find_asset(void *context, const char *owner, const char *name, char path[PATH_MAX]) {
    (void)context, (void)owner;
    return asset_ending && strstr(name, asset_ending) && snprintf(path, PATH_MAX, "%s", name) > 0;
}

static char *read_asset(void *context, const char *path, size_t *size, Error *error) {
    (void)context;
    error_set(error, "%s: out of memory", path);
    *size = asset_size;
    return memory_duplicate(asset_bytes, asset_size, 1);
}

static Image *read_no_image(void *context, const char *path, Error *error) {
    (void)context;
    error_set(error, "%s: not an image", path);
    return NULL;
}

static void ignore_warning(void *context, const char *message) {
    (void)context;
    (void)message;
}

static void require(bool holds) {
    if (!holds) abort();
}

static void check_face(const Level *level, const LevelFace *face) {
    require(face->corner_count >= 3 && face->material < level->materials.count &&
            (size_t)face->entity < level->entities.count &&
            face->first_corner + face->corner_count <= level->corners.count / 3);
    for (int i = 0; i < 8; i++)
        require(isfinite(face->texture_axes[i / 4][i % 4]) &&
                isfinite(face->light_axes[i / 4][i % 4]));
    if (face->chart == NO_CHART) return;
    require((size_t)face->chart < level->light.charts.count);
    const LightChart *chart = &level->light.charts.items[face->chart];
    size_t end = chart->first_luxel;
    for (int i = 0; i < CHART_STYLES && chart->styles[i] != NO_STYLE; i++)
        end += (size_t)chart->width * chart->height;
    require(end > chart->first_luxel && end <= level->light.luxels.count);
}

static void check_level(const World *world) {
    const Level *level = world->level;
    for (size_t i = 0; i < level->corners.count; i++)
        require(fabsf(level->corners.items[i]) <= 4 * LEVEL_MAX_COORDINATE);
    for (size_t i = 0; i < level->faces.count; i++)
        check_face(level, &level->faces.items[i]);
    for (size_t i = 0; i < level->materials.count; i++)
        require((size_t)level->materials.items[i].texture < world->textures.count);
    for (size_t i = 0; i < level->parts.count; i++)
        require(level->entities.items[level->parts.items[i].entity].part == (int32_t)i);
    require(level_contents(level, (double[]){1, 2, 3}) <= CONTENTS_SOLID);
}

static void check_reader(bool (*read)(const QuakeFile *), const void *bytes, size_t size) {
    Error error;
    memory_set_limit((size_t)64 << 20);
    const MeshAssets assets = {NULL, find_asset, read_asset, read_no_image, ignore_warning};
    World *world = world_create(&error);
    if (world && (world->level = level_create()) &&
        read(&(QuakeFile){"input", bytes, size, &assets, world, &error})) {
        check_level(world);
        world_update_tree(world, &error);
    }
    shared_release(world);
}

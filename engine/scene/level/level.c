// A level's lists, and what can be asked of them without a search structure.
#include "scene/level/level.h"

#include "base/vector3.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void destroy(void *object) {
    Level *level = object;
    for (size_t i = 0; i < level->parts.count; i++) {
        shared_release(level->parts.items[i].mesh);
        shared_release(level->parts.items[i].lightmap);
        shared_release(level->parts.items[i].charts);
    }
    shared_release(level->bake);
    shared_release(level->light_scene);
    shared_release(level->tree);
    array_free(&level->materials);
    array_free(&level->corners);
    array_free(&level->faces);
    array_free(&level->parts);
    array_free(&level->light.charts);
    array_free(&level->light.luxels);
    array_free(&level->colliders);
    array_free(&level->nodes);
    array_free(&level->entities);
    array_free(&level->keys);
    array_free(&level->text);
    shared_release(level->trees);
    memory_free(level);
}

Level *level_create(void) {
    Level *level = memory_allocate_zeroed(1, sizeof *level);
    if (!level) return NULL;
    level->shared = SHARED(destroy);
    for (int style = 0; style < NO_STYLE; style++)
        level->style_brightness[style] = 1;
    return level;
}

size_t level_size_in_bytes(const Level *level) {
    return level->corners.count * sizeof(float) + level->faces.count * sizeof(LevelFace) +
           level->light.luxels.count * sizeof(Color) + level->nodes.count * sizeof(ContentsNode) +
           level->colliders.count * sizeof(LevelCollider) + level->text.count;
}

bool level_add_text(Level *level, const char *text, size_t length, uint32_t *place) {
    if (level->text.count + length >= UINT32_MAX || !array_reserve(&level->text, length + 1))
        return false;
    *place = (uint32_t)level->text.count;
    memcpy(level->text.items + *place, text, length);
    level->text.items[*place + length] = '\0';
    level->text.count += length + 1;
    return true;
}

bool level_add_entity(Level *level, uint32_t line) {
    return array_push(&level->entities,
                      (LevelEntity){(uint32_t)level->keys.count, 0, NO_PART, line});
}

bool level_add_key(Level *level, const char *name, size_t name_length, const char *value,
                   size_t value_length) {
    LevelKey key;
    if (!level_add_text(level, name, name_length, &key.name) ||
        !level_add_text(level, value, value_length, &key.value) || !array_push(&level->keys, key))
        return false;
    level->entities.items[level->entities.count - 1].key_count++;
    return true;
}

bool level_begin_part(Level *level, int32_t entity) {
    LevelPart part = {.first_face = (uint32_t)level->faces.count,
                      .first_collider = (uint32_t)level->colliders.count,
                      .contents = ~CONTENTS_EMPTY,
                      .entity = entity,
                      .transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (!array_push(&level->parts, part)) return false;
    level->entities.items[entity].part = (int32_t)level->parts.count - 1;
    return true;
}

static void enclose(const Level *level, uint32_t first, uint32_t count, float bounds[2][3]) {
    for (uint32_t corner = first; corner < first + count; corner++)
        for (int axis = 0; axis < 3; axis++) {
            bounds[0][axis] = MIN(bounds[0][axis], level_corner(level, corner)[axis]);
            bounds[1][axis] = MAX(bounds[1][axis], level_corner(level, corner)[axis]);
        }
}

static void find_box(LevelPart *part) {
    for (int row = 0; row < 3; row++) {
        part->box[0][row] = part->box[1][row] = part->transform[row][3];
        for (int axis = 0; axis < 3; axis++) {
            double low = part->transform[row][axis] * part->bounds[0][axis];
            double high = part->transform[row][axis] * part->bounds[1][axis];
            part->box[0][row] += MIN(low, high);
            part->box[1][row] += MAX(low, high);
        }
    }
}

void level_end_part(Level *level) {
    LevelPart *part = &level->parts.items[level->parts.count - 1];
    part->face_count = (uint32_t)level->faces.count - part->first_face;
    part->collider_count = (uint32_t)level->colliders.count - part->first_collider;
    float bounds[2][3] = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = part->first_face; i < level->faces.count; i++)
        enclose(level, level->faces.items[i].first_corner, level->faces.items[i].corner_count,
                bounds);
    for (size_t i = part->first_collider; i < level->colliders.count; i++)
        enclose(level, level->colliders.items[i].first_corner,
                level->colliders.items[i].corner_count, bounds);
    if (bounds[0][0] <= bounds[1][0]) memcpy(part->bounds, bounds, sizeof bounds);
    find_box(part);
}

bool level_add_corners(Level *level, const double (*points)[3], size_t count, uint32_t *first) {
    if (level->corners.count / 3 + count > INT32_MAX || !array_reserve(&level->corners, 3 * count))
        return false;
    *first = (uint32_t)(level->corners.count / 3);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            level->corners.items[level->corners.count++] = (float)points[i][axis];
    return true;
}

bool level_add_collider(Level *level, const double (*points)[3], size_t count,
                        const double plane[4], ColliderKind kind) {
    LevelCollider collider = {.corner_count = (uint32_t)count,
                              .normal = {(float)plane[0], (float)plane[1], (float)plane[2]},
                              .offset = (float)plane[3],
                              .kind = kind};
    return level_add_corners(level, points, count, &collider.first_corner) &&
           array_push(&level->colliders, collider);
}

bool level_add_chart(Level *level, LevelFace *face, int width, int height) {
    LevelLight *light = &level->light;
    size_t area = (size_t)width * (size_t)height;
    LightChart chart = {(uint16_t)width,
                        (uint16_t)height,
                        {0, NO_STYLE, NO_STYLE, NO_STYLE},
                        (uint32_t)light->luxels.count};
    if (light->luxels.count + area > INT32_MAX || !array_reserve(&light->luxels, area) ||
        !array_push(&light->charts, chart))
        return false;
    for (size_t i = 0; i < area; i++)
        light->luxels.items[light->luxels.count++] = COLOR_BLACK;
    face->chart = (int32_t)light->charts.count - 1;
    return true;
}

const char *level_value(const Level *level, size_t entity, const char *key) {
    const LevelEntity *owner = &level->entities.items[entity];
    for (size_t i = owner->first_key + owner->key_count; i-- > owner->first_key;)
        if (strcmp(level_text(level, level->keys.items[i].name), key) == 0)
            return level_text(level, level->keys.items[i].value);
    return NULL;
}

int level_numbers(const Level *level, size_t entity, const char *key, int most, double *numbers) {
    const char *at = level_value(level, entity, key);
    int count = 0;
    for (char *end; at && count < most; at = end) {
        double number = strtod(at, &end);
        if (end == at || !isfinite(number)) break;
        numbers[count++] = number;
    }
    return count;
}

const char *level_classname(const Level *level, size_t entity) {
    const char *name = level_value(level, entity, "classname");
    return name ? name : "";
}

Contents level_part_contents(const Level *level, const LevelPart *part, const double point[3]) {
    double made[3] = {0};
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            made[axis] += part->transform[row][axis] * (point[row] - part->transform[row][3]);
    int32_t next = part->contents;
    while (next >= 0) {
        const ContentsNode *node = &level->nodes.items[next];
        const double normal[3] = {node->normal[0], node->normal[1], node->normal[2]};
        next = node->children[dot(normal, made) < node->offset];
    }
    return (Contents)~next;
}

Contents level_contents(const Level *level, const double point[3]) {
    Contents found = CONTENTS_EMPTY;
    for (size_t i = 0; i < level->parts.count && found != CONTENTS_SOLID; i++) {
        if (level->parts.items[i].passable) continue;
        Contents contents = level_part_contents(level, &level->parts.items[i], point);
        found = MAX(found, contents);
    }
    return found;
}

void level_move_part(LevelPart *part, const double transform[3][4]) {
    memcpy(part->transform, transform, sizeof part->transform);
    find_box(part);
}

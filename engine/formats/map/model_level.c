#include "formats/map/model_level.h"

#include "formats/json/json.h"
#include "formats/quake/entities.h"
#include "scene/model/mesh_split.h"
#include "scene/model/model_geometry.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void model_level_set_axes(ModelLevel *made, bool y_is_up, double scale) {
    const Affine kept = {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}};
    const Affine turned = {{scale, 0, 0}, {0, 0, -scale}, {0, scale, 0}};
    memcpy(made->to_level, y_is_up ? turned : kept, sizeof kept);
    made->y_is_up = y_is_up;
}

static bool add_default(Level *level, const char *key, const char *value, size_t length) {
    return level_value(level, level->entities.count - 1, key) ||
           level_add_key(level, key, strlen(key), value, length);
}

// A model's front is +z where y is up, and else +x. It marks a player's feet, unlike a .map.
bool model_level_place_entity(ModelLevel *made, const Affine matrix) {
    Level *level = made->level;
    const char *class = level_classname(level, level->entities.count - 1);
    bool is_light = starts_with(class, "light"); // its angle is a cone's
    bool is_start = starts_with(class, "info_player");
    Affine placed;
    char origin[128], angle[32];
    int front = made->y_is_up ? 2 : 0;
    affine_multiply(made->to_level, matrix, placed);
    (void)snprintf(origin, sizeof origin, "%.9g %.9g %.9g", placed[0][3], placed[1][3],
                   placed[2][3] + (is_start ? FEET_BELOW_ORIGIN : 0));
    (void)snprintf(angle, sizeof angle, "%.6g",
                   fmod(atan2(placed[1][front], placed[0][front]) * 180 / M_PI + 360, 360));
    return add_default(level, "origin", origin, strlen(origin)) &&
           (is_light || add_default(level, "angle", angle, strlen(angle)));
}

static bool place(ModelLevel *made, PlacedMesh placed, const Affine matrix) {
    affine_multiply(made->to_level, matrix, placed.part.matrix);
    if (!array_push(&made->placed, placed)) return false;
    shared_retain(placed.mesh);
    shared_retain(placed.model);
    return true;
}

bool model_level_add_mesh(ModelLevel *made, Mesh *mesh, const Affine matrix, uint32_t entity) {
    return place(made, (PlacedMesh){.mesh = mesh, .entity = entity}, matrix);
}

// A list becomes its items with spaces between them, as a .map writes a vector.
static bool add_extra(Level *level, const char *text, const Json *value) {
    if (value->kind == JSON_STRING)
        return level_add_key(level, value->key, value->key_length, value->string, value->count);
    if (value->kind == JSON_BOOLEAN)
        return level_add_key(level, value->key, value->key_length, value->boolean ? "1" : "0", 1);
    size_t trim = value->kind == JSON_ARRAY;
    if (!level_add_key(level, value->key, value->key_length, text + value->start + trim,
                       value->end - value->start - 2 * trim))
        return false;
    char *at = level->text.items + level->keys.items[level->keys.count - 1].value;
    while (trim && (at = strchr(at, ',')))
        *at = ' ';
    return true;
}

bool model_level_add_extras(ModelLevel *made, const char *text) {
    if (!text) return true;
    JsonDocument document;
    Error error;
    bool good = json_read(&document, text, strlen(text), "extras", &error);
    for (uint32_t i = 0; good && document.root.kind == JSON_OBJECT && i < document.root.count; i++)
        good = add_extra(made->level, text, &document.root.items[i]);
    json_free(&document);
    return good;
}

// Sets `owner` to its entity if what hangs from it is a part of its own. An editor tells copies
// apart by a number after a dot, which is no part of the class.
static bool add_node(ModelLevel *made, const ModelNode *node, const Affine matrix,
                     uint32_t *owner) {
    Level *level = made->level;
    size_t entity = level->entities.count;
    if (!level_add_entity(level, 0) || !model_level_add_extras(made, node->extras)) return false;
    if (level_value(level, entity, "classname") || starts_with(node->name, "func_") ||
        starts_with(node->name, "trigger_"))
        *owner = (uint32_t)entity;
    return add_default(level, "name", node->name, strlen(node->name)) &&
           add_default(level, "classname", node->name, strcspn(node->name, ".")) &&
           model_level_place_entity(made, matrix);
}

bool model_level_add_model(ModelLevel *made, Model *model, const Affine matrix, uint32_t entity) {
    const ModelData *data = model->data;
    uint32_t *owners = memory_allocate(data->node_count, sizeof *owners);
    bool good = owners;
    Affine placed;
    model_update(model);
    for (uint32_t i = 0; good && i < data->node_count; i++) {
        uint32_t index = data->order[i];
        const ModelNode *node = &data->nodes[index];
        owners[index] = node->parent ? owners[node->parent - data->nodes] : entity;
        affine_multiply(matrix, model->nodes[index].matrix, placed);
        if (node->name && *node->name && model->nodes[index].shows)
            good = add_node(made, node, placed, &owners[index]);
    }
    for (ModelPart part = {0}; good && model_next_part(model, &part);) {
        affine_multiply(matrix, part.matrix, placed);
        good =
            place(made, (PlacedMesh){part, part.mesh->mesh, model, owners[part.next_node]}, placed);
    }
    memory_free(owners);
    return good;
}

static bool needs_splitting(const PlacedMesh *placed) {
    const Mesh *mesh = placed->mesh;
    return !rig_moves(&placed->part.pose) &&
           (mesh->corner_normals || mesh->corner_uvs || mesh->face_colors || !mesh->normals);
}

static Mesh *join(PlacedMesh *placed, size_t count, Error *error) {
    ModelPart *parts = memory_allocate(count, sizeof *parts);
    ModelMesh *meshes = memory_allocate_zeroed(count, sizeof *meshes);
    bool good = parts && meshes;
    for (size_t i = 0; good && i < count; i++) {
        if (needs_splitting(&placed[i])) {
            Mesh *split = mesh_split_corners(placed[i].mesh);
            shared_release(placed[i].mesh);
            good = (placed[i].mesh = split);
        }
        meshes[i].mesh = placed[i].mesh;
        parts[i] = placed[i].part;
        parts[i].mesh = &meshes[i];
    }
    error_set_out_of_memory(error); // unless another cause turns up
    Mesh *whole = good ? model_parts_join(parts, count, error) : NULL;
    memory_free(parts);
    memory_free(meshes);
    return whole;
}

static bool add_part(ModelLevel *made, uint32_t entity, PlacedMesh *placed, size_t count,
                     Error *error) {
    Level *level = made->level;
    if (!level_begin_part(level, (int32_t)entity)) return fail_memory(error);
    LevelPart *part = &level->parts.items[level->parts.count - 1];
    if (count && !(part->mesh = join(placed, count, error))) return false;
    double bounds[2][3] = {0};
    if (count) mesh_bounds(part->mesh, bounds[0], bounds[1]);
    for (int i = 0; i < 6; i++) {
        if (!(fabs(bounds[i / 3][i % 3]) <= LEVEL_MAX_COORDINATE))
            return fail(error,
                        "a level may reach to %d from 0, but this reaches to %g: scale it down",
                        LEVEL_MAX_COORDINATE, bounds[i / 3][i % 3]);
        part->bounds[i / 3][i % 3] = (float)bounds[i / 3][i % 3];
    }
    entities_end_part(level);
    return true;
}

// By entity, and then in the order of placing, which `next_node` holds meanwhile.
static int compare_placed(const void *a, const void *b) {
    const PlacedMesh *first = a, *second = b;
    if (first->entity != second->entity) return first->entity < second->entity ? -1 : 1;
    return first->part.next_node < second->part.next_node ? -1 : 1;
}

bool model_level_finish(ModelLevel *made, Error *error) {
    PlacedMesh *placed = made->placed.items;
    size_t count = made->placed.count, corners = 0;
    for (size_t i = 0; i < count; i++) {
        placed[i].part.next_node = (uint32_t)i;
        corners += MAX(placed[i].mesh->face_starts[placed[i].mesh->face_count],
                       placed[i].mesh->vertex_count);
    }
    if (corners > MODEL_MAX_PLACED)
        return fail(error, "a level's meshes may have at most %d corners", MODEL_MAX_PLACED);
    if (count) qsort(placed, count, sizeof *placed, compare_placed);
    if ((!count || placed[0].entity) && !add_part(made, 0, NULL, 0, error)) return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && placed[end].entity == placed[first].entity)
            end++;
        if (!add_part(made, placed[first].entity, placed + first, end - first, error)) return false;
    }
    return true;
}

void model_level_free(ModelLevel *made) {
    for (size_t i = 0; i < made->placed.count; i++) {
        shared_release(made->placed.items[i].mesh);
        shared_release(made->placed.items[i].model);
    }
    array_free(&made->placed);
}

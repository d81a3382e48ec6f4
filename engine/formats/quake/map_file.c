// Makes a level of a .map: leaves out the omitted layers, tells what each brush is from its
// textures and its entity, and builds the world's part and then one for each brush entity.
#include "formats/quake/map_file.h"

#include "formats/quake/entities.h"
#include "formats/quake/materials.h"
#include "scene/brush/brushes.h"

#include <math.h>
#include <stdio.h>

enum { DEEPEST_GROUP = 256, MOST_TEXELS_A_UNIT = 1024 };
// Quake 2's contents and surface flags.
enum { Q2_WINDOW = 2, Q2_LAVA = 8, Q2_SLIME = 16, Q2_WATER = 32, Q2_MIST = 64 };
enum { Q2_CLIPS = 0x30000, Q2_ORIGIN = 0x1000000, Q2_NODRAW = 0x80, Q2_HINT = 0x100 };

// In the order in which they win, where a brush has several.
typedef enum { TOOL_NONE, TOOL_SKIP, TOOL_CLIP, TOOL_HINT, TOOL_ORIGIN } Tool;

static const struct {
    const char *name;
    Tool tool;
} TOOLS[] = {{"skip", TOOL_SKIP},        {"null", TOOL_SKIP},       {"caulk", TOOL_SKIP},
             {"nodraw", TOOL_SKIP},      {"*waterskip", TOOL_SKIP}, {"*slimeskip", TOOL_SKIP},
             {"*lavaskip", TOOL_SKIP},   {"clip", TOOL_CLIP},       {"playerclip", TOOL_CLIP},
             {"monsterclip", TOOL_CLIP}, {"weapclip", TOOL_CLIP},   {"hint", TOOL_HINT},
             {"hintskip", TOOL_HINT},    {"areaportal", TOOL_HINT}, {"clusterportal", TOOL_HINT},
             {"origin", TOOL_ORIGIN}};

static bool is_set(const Level *level, size_t entity, const char *key) {
    double number;
    return level_numbers(level, entity, key, 1, &number) && number != 0;
}

// TrenchBroom's default layer is the world itself.
static bool is_omitted(const Level *level, const IndexTable *by_id, size_t entity) {
    for (int depth = 0; depth < DEEPEST_GROUP; depth++) {
        if (is_set(level, entity, "_tb_layer_omit_from_export")) return true;
        const char *type = level_value(level, entity, "_tb_type");
        if (entity == 0 || (type && strcmp(type, "_tb_layer") == 0)) break;
        const char *id = level_value(level, entity, "_tb_group");
        if (!id) id = level_value(level, entity, "_tb_layer");
        uint32_t parent = id ? index_table_get(by_id, hash_text(id)) : NO_INDEX;
        entity = parent == NO_INDEX ? 0 : parent;
    }
    return false;
}

static bool drop_omitted(MapFile *map) {
    Level *level = map->level;
    IndexTable by_id = {0};
    bool *omitted = memory_allocate(level->entities.count, sizeof *omitted), good = omitted;
    for (uint32_t i = 0; good && i < level->entities.count; i++) {
        const char *id = level_value(level, i, "_tb_id");
        if (id) good = index_table_set(&by_id, hash_text(id), i);
    }
    for (size_t i = 0; good && i < level->entities.count; i++)
        omitted[i] = is_omitted(level, &by_id, i);
    size_t entities = 0, brushes = 0;
    for (size_t i = 0, next = 0; good && i < level->entities.count; i++) {
        for (; next < map->brushes.count && map->brushes.items[next].entity == i; next++) {
            map->brushes.items[next].entity = (uint32_t)entities;
            if (!omitted[i]) map->brushes.items[brushes++] = map->brushes.items[next];
        }
        if (!omitted[i] || i == 0) level->entities.items[entities++] = level->entities.items[i];
    }
    level->entities.count = entities;
    map->brushes.count = brushes;
    index_table_free(&by_id);
    memory_free(omitted);
    return good || fail_memory(map->file->error);
}

static bool is_illusion(const char *class) {
    return strcasecmp(class, "func_detail_illusionary") == 0 ||
           strcasecmp(class, "func_illusionary_visblocker") == 0;
}

static bool joins_world(const Level *level, size_t entity) {
    const char *class = level_classname(level, entity);
    return entity == 0 || strcasecmp(class, "func_group") == 0 ||
           starts_with(class, "func_detail") || is_illusion(class);
}

static Tool tool_of(const MapSide *side, const char *name) {
    const char *base = texture_base_name(name);
    if (side->contents & Q2_ORIGIN) return TOOL_ORIGIN;
    if (side->flags & Q2_HINT) return TOOL_HINT;
    if (side->contents & Q2_CLIPS) return TOOL_CLIP;
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++)
        if (*base == *TOOLS[i].name && strcmp(base, TOOLS[i].name) == 0) return TOOLS[i].tool;
    return side->flags & Q2_NODRAW ? TOOL_SKIP : TOOL_NONE;
}

static BrushKind kind_of(const MapSide *side, const char *name) {
    bool is_liquid = texture_kind(name) == LEVEL_LIQUID;
    const char *liquid = is_liquid ? texture_base_name(name) + 1 : "";
    if (side->contents & Q2_LAVA || starts_with(liquid, "lava")) return BRUSH_LAVA;
    if (side->contents & Q2_SLIME || starts_with(liquid, "slime")) return BRUSH_SLIME;
    if (side->contents & Q2_WATER || is_liquid) return BRUSH_WATER;
    if (side->contents & Q2_MIST) return BRUSH_ILLUSION;
    return side->contents & Q2_WINDOW ? BRUSH_SEE_THROUGH : BRUSH_SOLID;
}

static bool dress_side(MapFile *map, const MapBrush *brush, const MapSide *from, BrushSide *side) {
    TextureName name = texture_name(from->texture.text, from->texture.length);
    if (!side->winding.count || tool_of(from, name.text) != TOOL_NONE) return true;
    if (!map_find_material(map, name.text, from->texture, &side->material) ||
        !materials_use(map->file, &side->material))
        return false;
    const Image *image =
        map->file->world->textures.items[map->level->materials.items[side->material].texture];
    for (int i = 0; i < 2; i++) {
        double size = i ? image->height : image->width, scale = brush->in_widths ? size : 1;
        for (int axis = 0; axis < 3; axis++)
            side->texture_axes[i][axis] = (float)CLAMP(from->texture_axes[i][axis] * scale,
                                                       -MOST_TEXELS_A_UNIT, MOST_TEXELS_A_UNIT);
        side->texture_axes[i][3] = (float)CLAMP(from->texture_axes[i][3] * scale, -1e7, 1e7);
    }
    return true;
}

// Gives its sides their materials, and settles its kind from those and from its entity.
static bool dress_brush(MapFile *map, const MapBrush *from, Brush *brush, BrushSide *sides) {
    const Level *level = map->level;
    const char *class = level_classname(level, from->entity);
    // As in Quake, only the world has liquids.
    if (brush->kind >= BRUSH_WATER && !joins_world(level, from->entity)) brush->kind = BRUSH_SOLID;
    if (starts_with(class, "trigger")) brush->kind = BRUSH_SOLID;
    bool is_clip = brush->kind == BRUSH_CLIP;
    if (is_clip && is_illusion(class)) brush->kind = BRUSH_ILLUSION;
    if (starts_with(class, "trigger") || is_clip) return true;
    bool is_drawn = false, has_holes = strcasecmp(class, "func_detail_fence") == 0;
    for (uint32_t i = 0; i < brush->side_count; i++) {
        if (!dress_side(map, from, &map->sides.items[from->first_side + i], &sides[i]))
            return false;
        if (sides[i].material == NO_INDEX) continue;
        is_drawn = true;
        has_holes |= level->materials.items[sides[i].material].kind == LEVEL_FENCE;
    }
    class = level_classname(level, from->entity); // the text has grown
    if (brush->kind == BRUSH_SOLID && (has_holes || !is_drawn)) brush->kind = BRUSH_SEE_THROUGH;
    if (brush->kind < BRUSH_WATER && is_illusion(class)) brush->kind = BRUSH_ILLUSION;
    brush->two_sided = brush->kind >= BRUSH_WATER || is_set(level, from->entity, "_mirrorinside");
    brush->keeps_faces = is_set(level, from->entity, "_noclipfaces");
    return true;
}

// The entity's keys move to the end of the list, where there is room for one more.
static bool set_origin(Level *level, size_t index, const Extent *box) {
    char text[128];
    int length = snprintf(text, sizeof text, "%.2f %.2f %.2f", (box->low[0] + box->high[0]) / 2,
                          (box->low[1] + box->high[1]) / 2, (box->low[2] + box->high[2]) / 2);
    LevelEntity *entity = &level->entities.items[index];
    LevelKey key;
    if (!level_add_text(level, "origin", strlen("origin"), &key.name) ||
        !level_add_text(level, text, (size_t)length, &key.value) ||
        !array_reserve(&level->keys, entity->key_count + 1))
        return false;
    if (entity->first_key + entity->key_count != level->keys.count) {
        memcpy(level->keys.items + level->keys.count, level->keys.items + entity->first_key,
               entity->key_count * sizeof key);
        entity->first_key = (uint32_t)level->keys.count;
        level->keys.count += entity->key_count;
    }
    level->keys.items[level->keys.count++] = key;
    entity->key_count++;
    return true;
}

static bool add_brush(MapFile *map, const MapBrush *from, Brushes *brushes) {
    Error *error = map->file->error;
    Brush brush = {(uint32_t)brushes->sides.count, from->side_count,
                   .entity = (int32_t)from->entity};
    if (!array_reserve(&brushes->sides, brush.side_count + 1)) return fail_memory(error);
    BrushSide *sides = brushes->sides.items + brush.first_side;
    Tool strongest = TOOL_NONE;
    for (uint32_t i = 0; i < brush.side_count; i++) {
        const MapSide *side = &map->sides.items[from->first_side + i];
        TextureName name = texture_name(side->texture.text, side->texture.length);
        Tool tool = tool_of(side, name.text);
        strongest = MAX(strongest, tool);
        if (brush.kind == BRUSH_SOLID) brush.kind = kind_of(side, name.text);
        sides[i] = (BrushSide){.material = NO_INDEX};
        memcpy(sides[i].plane, side->plane, sizeof side->plane);
    }
    const char *fault = from->fault ? from->fault : brushes_shape(brushes, &brush);
    if (brushes->stack.out_of_memory) return fail_memory(error);
    if (fault) map_warn(map, from->place, "a brush is skipped: %s", fault);
    if (fault || strongest == TOOL_HINT) return true;
    if (strongest == TOOL_ORIGIN)
        return joins_world(map->level, from->entity) ||
               set_origin(map->level, from->entity, &brush.box) || fail_memory(error);
    if (strongest == TOOL_CLIP) brush.kind = BRUSH_CLIP;
    brushes->sides.count += brush.side_count;
    return dress_brush(map, from, &brush, sides) &&
           (array_push(&brushes->brushes, brush) || fail_memory(error));
}

// Takes the brushes from `first` up to `end`, of which the world takes only its own.
static bool build_part(MapFile *map, uint32_t entity, size_t first, size_t end) {
    Level *level = map->level;
    Brushes brushes = {0};
    Error cause;
    bool good = level_begin_part(level, (int32_t)entity) || fail_memory(map->file->error);
    for (size_t i = first; good && i < end; i++)
        if (entity || joins_world(level, map->brushes.items[i].entity))
            good = add_brush(map, &map->brushes.items[i], &brushes);
    if (good && !brushes_build(&brushes, level, &cause))
        good = fail(map->file->error, "%s:%u: %.200s", map->file->path,
                    level->entities.items[entity].line, cause.message);
    brushes_free(&brushes);
    if (good) entities_end_part(level);
    return good;
}

static bool build_parts(MapFile *map) {
    if (!build_part(map, 0, 0, map->brushes.count)) return false;
    for (size_t first = 0, end = 0; first < map->brushes.count; first = end) {
        uint32_t entity = map->brushes.items[first].entity;
        while (end < map->brushes.count && map->brushes.items[end].entity == entity)
            end++;
        if (!joins_world(map->level, entity) && !build_part(map, entity, first, end)) return false;
    }
    return true;
}

static void warn_of_external_maps(MapFile *map) {
    for (size_t i = 0; i < map->level->entities.count; i++)
        if (strcasecmp(level_classname(map->level, i), "misc_external_map") == 0) {
            mesh_assets_warn(map->file->assets,
                             "%s:%u: misc_external_map is not read: paste its brushes in",
                             map->file->path, map->level->entities.items[i].line);
            return;
        }
}

static bool check_world(const MapFile *map) {
    return strcasecmp(level_classname(map->level, 0), "worldspawn") == 0 ||
           fail(map->file->error, "%s:%u: the first entity's classname must be worldspawn",
                map->file->path, map->level->entities.items[0].line);
}

bool quake_read_map(const QuakeFile *file) {
    MapFile map = {.file = file, .level = file->world->level};
    bool good = map_parse(&map) && check_world(&map) && drop_omitted(&map) && map_open_wads(&map) &&
                build_parts(&map);
    if (good) {
        map_warn_of_missing(&map);
        warn_of_external_maps(&map);
        entities_find_start(file->world);
    }
    array_free(&map.brushes);
    array_free(&map.sides);
    texture_wads_free(&map.wads);
    index_table_free(&map.materials);
    return good;
}

// Reads a compiled Quake level: BSP29 or BSP2, with its .lit. Visibility is not needed, so it is
// only checked to lie within the file.
#include "formats/quake/bsp_file.h"

#include "formats/quake/entities.h"
#include "formats/quake/materials.h"
#include "formats/quake/miptex.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADER_SIZE = 4 + 8 * LUMP_COUNT, LIT_HEADER_SIZE = 8, BOUNDS_MARGIN = 64 };

static const struct {
    const char *item_name;
    uint8_t sizes[2]; // in BSP29 and in BSP2
} LUMPS[LUMP_COUNT] = {{"entity", {1, 1}},     {"plane", {20, 20}},    {"texture", {1, 1}},
                       {"vertex", {12, 12}},   {"visibility", {1, 1}}, {"node", {24, 44}},
                       {"texinfo", {40, 40}},  {"face", {20, 28}},     {"light", {1, 1}},
                       {"clip node", {8, 12}}, {"leaf", {28, 44}},     {"leaf face", {2, 4}},
                       {"edge", {4, 8}},       {"face edge", {4, 4}},  {"model", {64, 64}}};

bool quake_is_bsp(const char *bytes, size_t size) {
    return size >= 4 && (little_u32(bytes) == 29 || memcmp(bytes, "BSP2", 4) == 0);
}

static bool read_header(BspFile *bsp) {
    const QuakeFile *file = bsp->file;
    if (!quake_is_bsp(file->bytes, file->size))
        return bsp_fail(bsp,
                        "not a kind of .bsp that can be read: those are Quake's BSP29 and BSP2");
    if (file->size < HEADER_SIZE) return bsp_fail(bsp, "its header is cut short");
    bool wide = *file->bytes == 'B';
    bsp->short_size = wide ? 4 : 2;
    for (size_t i = 0; i < LUMP_COUNT; i++) {
        uint32_t offset = little_u32(file->bytes + 4 + 8 * i), item_size = LUMPS[i].sizes[wide];
        uint32_t length = little_u32(file->bytes + 8 + 8 * i);
        if (length && (!quake_fits(offset, length, file->size) || length % item_size))
            return bsp_fail(bsp, "its %s lump is cut short", LUMPS[i].item_name);
        bsp->lumps[i] = (Lump){file->bytes + (length ? offset : 0), length / item_size, item_size,
                               LUMPS[i].item_name};
    }
    bsp->corners_left =
        4 * ((uint64_t)bsp->lumps[LUMP_SURFEDGES].count + bsp->lumps[LUMP_FACES].count);
    bsp->nodes_left =
        2 * ((uint64_t)bsp->lumps[LUMP_NODES].count + bsp->lumps[LUMP_CLIPNODES].count);
    return true;
}

static bool read_entities(BspFile *bsp) {
    const Lump *lump = &bsp->lumps[LUMP_ENTITIES];
    char name[PATH_MAX];
    Tokenizer text;
    (void)snprintf(name, sizeof name, "%s: entities", bsp->file->path);
    if (!entities_open(&text, name, lump->bytes, strnlen(lump->bytes, lump->count),
                       bsp->file->error))
        return false;
    do {
        if (!entities_accept(&text, '{')) return tokenizer_fail_expected(&text, "an entity's '{'");
        if (!level_add_entity(bsp->level, 0)) return fail_memory(text.error);
        if (!entities_read_keys(&text, bsp->level)) return false;
        if (!entities_accept(&text, '}')) return tokenizer_fail_expected(&text, "a key or '}'");
    } while (tokenizer_more(&text));
    return true;
}

// `texels_left` keeps textures that share their bytes from multiplying the work.
static bool read_texture(BspFile *bsp, uint32_t offset, QuakePalette *palette,
                         size_t *texels_left) {
    const QuakeFile *file = bsp->file;
    const Lump *lump = &bsp->lumps[LUMP_TEXTURES];
    Image *images[2] = {0};
    if (offset == UINT32_MAX) return materials_add(file, "", images);
    if (!quake_fits(offset, MIPTEX_HEADER_SIZE, lump->count))
        return bsp_fail(bsp, "a texture lies outside its lump");
    TextureName name = texture_name(lump->bytes + offset, MIPTEX_NAME_SIZE);
    Miptex miptex;
    const char *fault = miptex_read(lump->bytes + offset, lump->count - offset, false, &miptex);
    if (!fault && !miptex.texels) fault = "the file has only its name";
    if (fault) {
        mesh_assets_warn(file->assets, "%s: texture %s: %s", file->path, name.text, fault);
        return materials_add(file, name.text, images);
    }
    size_t area = (size_t)miptex.width * miptex.height;
    if (area > *texels_left) return bsp_fail(bsp, "its textures overlap");
    *texels_left -= area;
    palette_require(file->assets, file->path, palette);
    return miptex_decode(&miptex, palette, texture_kind(name.text), images, file->error) &&
           materials_add(file, name.text, images);
}

static bool read_textures(BspFile *bsp) {
    const Lump *lump = &bsp->lumps[LUMP_TEXTURES];
    bsp->texture_count = lump->count >= 4 ? little_u32(lump->bytes) : 0;
    if (bsp->texture_count && !quake_fits(4, 4 * (uint64_t)bsp->texture_count, lump->count))
        return bsp_fail(bsp, "its list of textures is cut short");
    QuakePalette palette = {0};
    size_t texels_left = 4 * (size_t)lump->count;
    for (size_t i = 0; i < bsp->texture_count; i++)
        if (!read_texture(bsp, little_u32(lump->bytes + 4 + 4 * i), &palette, &texels_left))
            return false;
    return true;
}

// The bytes of the .lit beside the level, or NULL if there is none that fits it.
static char *read_lit(const BspFile *bsp) {
    const QuakeFile *file = bsp->file;
    const char *base = texture_base_name(file->path), *dot = strrchr(base, '.');
    char name[PATH_MAX], path[PATH_MAX];
    (void)snprintf(name, sizeof name, "%.*s.lit", (int)(dot ? (size_t)(dot - base) : strlen(base)),
                   base);
    if (!file->assets->find(file->assets->context, file->path, name, path)) return NULL;
    size_t size;
    Error error;
    char *bytes = file->assets->read(file->assets->context, path, &size, &error);
    if (bytes && size == LIT_HEADER_SIZE + 3 * (size_t)bsp->lumps[LUMP_LIGHT].count &&
        memcmp(bytes, "QLIT\1\0\0\0", LIT_HEADER_SIZE) == 0)
        return bytes;
    if (bytes) error_set(&error, "%s: it was not made with this .bsp", path);
    mesh_assets_warn(file->assets, "%s, so the light is white", error.message);
    memory_free(bytes);
    return NULL;
}

static bool read_light(BspFile *bsp) {
    const Lump *lump = &bsp->lumps[LUMP_LIGHT];
    LevelLight *light = &bsp->level->light;
    if (!lump->count) return true;
    if (!array_reserve(&light->luxels, lump->count)) return fail_memory(bsp->file->error);
    char *lit = read_lit(bsp);
    const uint8_t *at = (const uint8_t *)(lit ? lit + LIT_HEADER_SIZE : lump->bytes);
    size_t step = lit ? 1 : 0;
    for (uint32_t i = 0; i < lump->count; i++, at += 1 + 2 * step)
        light->luxels.items[i] =
            COLOR_BLACK | (Color)at[0] << 16 | (Color)at[step] << 8 | at[2 * step];
    light->luxels.count = lump->count;
    memory_free(lit);
    return true;
}

static bool read_model(BspFile *bsp, size_t entity, uint64_t index) {
    Level *level = bsp->level;
    const char *item = bsp_item(bsp, LUMP_MODELS, index);
    if (!item) return false;
    if (!level_begin_part(level, (int32_t)entity)) return fail_memory(bsp->file->error);
    memset(bsp->origin, 0, sizeof bsp->origin);
    if (entity) level_numbers(level, entity, "origin", 3, bsp->origin);
    double reach[2][3];
    for (size_t i = 0; i < 6; i++) {
        double end = little_float(item + 4 * i) + bsp->origin[i % 3];
        if (!(fabs(bsp->origin[i % 3]) <= LEVEL_MAX_COORDINATE))
            return bsp_fail(bsp, "an origin is farther out than %d", LEVEL_MAX_COORDINATE);
        end = CLAMP(end, -LEVEL_MAX_COORDINATE, LEVEL_MAX_COORDINATE);
        level->parts.items[level->parts.count - 1].bounds[i / 3][i % 3] = (float)end;
        reach[i / 3][i % 3] = end + (i < 3 ? -BOUNDS_MARGIN : BOUNDS_MARGIN);
    }
    uint64_t first = little_u32(item + 56), count = little_u32(item + 60);
    for (uint64_t i = 0; i < count; i++)
        if (!bsp_read_face(bsp, first + i)) return false;
    if (!bsp_read_solids(bsp, (int32_t)little_u32(item + 36), reach)) return false;
    // A level or a model that was compiled with no hulls has 0 here.
    int32_t hull = (int32_t)little_u32(item + 40);
    bool has_hull = bsp->lumps[LUMP_CLIPNODES].count && (hull || !index);
    if (has_hull && !bsp_read_clips(bsp, hull, reach)) return false;
    entities_end_part(level);
    return true;
}

// As in Quake, a model that no entity names is not there.
static bool read_models(BspFile *bsp) {
    if (!read_model(bsp, 0, 0)) return false;
    for (size_t i = 1; i < bsp->level->entities.count; i++) {
        const char *model = level_value(bsp->level, i, "model");
        if (model && *model == '*' && !read_model(bsp, i, strtoull(model + 1, NULL, 10)))
            return false;
    }
    return true;
}

bool quake_read_bsp(const QuakeFile *file) {
    BspFile bsp = {.file = file, .level = file->world->level};
    bsp.level->compiled = true;
    bool good = read_header(&bsp) && read_entities(&bsp) && read_textures(&bsp) &&
                read_light(&bsp) && read_models(&bsp);
    array_free(&bsp.stack.numbers);
    array_free(&bsp.tree);
    if (good) entities_find_start(file->world);
    return good;
}

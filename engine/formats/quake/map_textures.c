// Finds a .map's textures: in the WADs that it names, and then in folders of images.
#include "formats/image/image_file.h"
#include "formats/quake/map_file.h"
#include "formats/quake/materials.h"

#include <stdio.h>

enum { MOST_PLACES = 64, MOST_MATERIALS = 8192, MOST_MISSING = 256, NAMES_SHOWN = 5 };

// Takes the next item of a list with semicolons. Its length is 0 after the last.
static Token next_item(const char **list) {
    *list += strspn(*list, "; ");
    Token item = {*list, strcspn(*list, ";")};
    *list += item.length;
    while (item.length && item.text[item.length - 1] == ' ')
        item.length--;
    return item;
}

static const char *world_list(const MapFile *map, const char *key) {
    const char *list = level_value(map->level, 0, key);
    return list ? list : "";
}

static bool is_wad(Token item) {
    return item.length > 4 && token_is((Token){item.text + item.length - 4, 4}, ".wad");
}

// A path from the mapper's machine, or from the game's folder, is also tried by its last parts.
static bool find_wad(const MapFile *map, Token item, char path[PATH_MAX]) {
    static const char *const starts[] = {"",         "../",     "../../",
                                         "../wads/", "../gfx/", "../textures/"};
    const char *base = item.text + item.length;
    while (base > item.text && base[-1] != '/' && base[-1] != '\\')
        base--;
    for (int whole = 1; whole >= 0; whole--)
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            char name[PATH_MAX];
            const char *from = whole ? item.text : base;
            (void)snprintf(name, sizeof name, "%s%.*s", starts[i],
                           (int)MIN(item.text + item.length - from, PATH_MAX), from);
            if (map->file->assets->find(map->file->assets->context, map->file->path, name, path))
                return true;
        }
    return false;
}

bool map_open_wads(MapFile *map) {
    const MeshAssets *assets = map->file->assets;
    const char *list = world_list(map, "wad");
    Token item;
    for (int count = 0; (item = next_item(&list)).length; count++) {
        if (count == MOST_PLACES)
            return fail(map->file->error, "%s: it names more than %d WADs", map->file->path, count);
        char path[PATH_MAX];
        size_t size;
        Error error;
        if (!is_wad(item) || !find_wad(map, item, path)) continue;
        char *bytes = assets->read(assets->context, path, &size, &error);
        const char *fault = NULL;
        if (!bytes)
            mesh_assets_warn(assets, "%s", error.message);
        else if (!texture_wads_add(&map->wads, bytes, size, &fault))
            return fail_memory(map->file->error);
        if (fault) mesh_assets_warn(assets, "%s: %s", path, fault);
    }
    return true;
}

// A file's name cannot hold a star, so folders spell the marks out.
static bool find_in_folder(const MapFile *map, const char *above, Token folder, const char *name,
                           char path[PATH_MAX]) {
    static const char *const endings[] = {".png", "_fbr.png", ".tga", ".jpg", ".jpeg", ".bmp"};
    const char *base = texture_base_name(name), *mark = *base == '*' ? "star_" : "plus_";
    int spellings = *base == '*' || *base == '+' ? 2 : 1;
    for (int spelt = 0; spelt < spellings; spelt++)
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            char file[PATH_MAX];
            (void)snprintf(file, sizeof file, "%s%.*s/%.*s%s%s%s", above,
                           (int)MIN(folder.length, 1024), folder.text, (int)(base - name), name,
                           spelt ? mark : "", base + spelt, endings[i]);
            if (map->file->assets->find(map->file->assets->context, map->file->path, file, path))
                return true;
        }
    return false;
}

static bool find_image(const MapFile *map, const char *name, char path[PATH_MAX]) {
    static const char *const aboves[] = {"", "../", "../../"};
    for (size_t i = 0; i < COUNT_OF(aboves); i++)
        if (find_in_folder(map, aboves[i], (Token){"textures", strlen("textures")}, name, path))
            return true;
    const char *list = world_list(map, "wad");
    for (Token item; (item = next_item(&list)).length;)
        if (!is_wad(item) && find_in_folder(map, "", item, name, path)) return true;
    return false;
}

// Leaves the images NULL if the texture is missing or damaged.
static bool load(MapFile *map, const char *name, const char *place, Image *images[2]) {
    const QuakeFile *file = map->file;
    const PackedTexture *packed = texture_wads_find(&map->wads, name);
    if (!packed) {
        char path[PATH_MAX];
        Error error;
        if (map->missing_count >= MOST_MISSING || !find_image(map, name, path)) return true;
        images[0] = file->assets->read_image(file->assets->context, path, &error);
        if (!images[0]) map_warn(map, place, "%.400s", error.message);
        return true;
    }
    Miptex miptex;
    const char *fault = miptex_read(packed->bytes, packed->size, packed->has_palette, &miptex);
    if (fault || !miptex.texels) {
        map_warn(map, place, "texture %s: %s", name, fault ? fault : "it has no texels");
        return true;
    }
    if (!miptex.own_palette && !map->palette.found) {
        map->palette = map->wads.palette;
        palette_require(file->assets, file->path, &map->palette);
    }
    return miptex_decode(&miptex, &map->palette, texture_kind(name), images, file->error);
}

static bool add(MapFile *map, const char *name, const char *place, Image *images[2]) {
    Level *level = map->level;
    if (!materials_add(map->file, name, images)) return false;
    if (map->materials.count == MOST_MATERIALS)
        return tokenizer_fail_at(&map->text, place, "a map may have at most %d textures",
                                 MOST_MATERIALS);
    // An image with holes is a fence, whatever its name.
    LevelMaterial *material = &level->materials.items[level->materials.count - 1];
    if (material->kind == LEVEL_SOLID &&
        !image_is_opaque(map->file->world->textures.items[material->texture]))
        material->kind = LEVEL_FENCE;
    return index_table_set(&map->materials, hash_text(name),
                           (uint32_t)level->materials.count - 1) ||
           fail_memory(map->file->error);
}

// "+0name" goes on with "+1name", and has a second series from "+aname".
static bool add_frames(MapFile *map, const char *name, const char *place) {
    TextureName frame = texture_name(name, strlen(name));
    char *digit = frame.text + (texture_base_name(name) - name) + 1;
    if (digit[-1] != '+' || !*digit) return true;
    for (const char *first = "0a"; *first; first++)
        for (*digit = *first; *digit < *first + 10; ++*digit) {
            if (index_table_get(&map->materials, hash_text(frame.text)) != NO_INDEX) continue;
            Image *images[2] = {0};
            if (!load(map, frame.text, place, images)) return false;
            if (!images[0]) break;
            if (!add(map, frame.text, place, images)) return false;
        }
    return true;
}

static void note_missing(MapFile *map, const char *name, const char *place) {
    size_t used = strlen(map->missing), room = sizeof map->missing - used;
    if (!map->missing_count)
        (void)snprintf(map->missing, room, "%zu: textures not found: %.40s", map_line(map, place),
                       name);
    else if (map->missing_count < NAMES_SHOWN)
        (void)snprintf(map->missing + used, room, ", %.40s", name);
    map->missing_count++;
}

bool map_find_material(MapFile *map, const char *name, Token spelling, uint32_t *material) {
    *material = index_table_get(&map->materials, hash_text(name));
    if (*material != NO_INDEX) return true;
    *material = (uint32_t)map->level->materials.count;
    Image *images[2] = {0};
    if (strcmp(name, "__tb_empty") == 0) { // the editor's name for none
        images[0] = image_create_uninitialised(1, 1, map->file->error);
        if (!images[0]) return false;
        images[0]->pixels[0] = 0xFF808080;
    } else if (!load(map, name, spelling.text, images)) {
        return false;
    }
    if (!images[0]) note_missing(map, name, spelling.text);
    bool found = images[0];
    return add(map, name, spelling.text, images) &&
           (!found || add_frames(map, name, spelling.text));
}

void map_warn_of_missing(const MapFile *map) {
    const QuakeFile *file = map->file;
    if (!map->missing_count) return;
    char more[32] = "", path[PATH_MAX];
    if (map->missing_count > NAMES_SHOWN)
        (void)snprintf(more, sizeof more, " and %d more", map->missing_count - NAMES_SHOWN);
    mesh_assets_warn(file->assets, "%s:%s%s", file->path, map->missing, more);
    const char *list = world_list(map, "wad");
    for (Token item; (item = next_item(&list)).length;)
        if (is_wad(item) && !find_wad(map, item, path))
            mesh_assets_warn_missing(file->assets, file->path, item);
}

#include "formats/quake/materials.h"

#include "formats/image/placeholder.h"

#include <ctype.h>

const char *texture_base_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

TextureName texture_name(const char *text, size_t length) {
    TextureName name = {0};
    for (size_t i = 0; i < MIN(length, sizeof name - 1) && text[i]; i++)
        name.text[i] = (char)(text[i] == '\\' ? '/' : tolower((unsigned char)text[i]));
    char *base = name.text + (texture_base_name(name.text) - name.text);
    if (starts_with(base, "star_") || starts_with(base, "plus_")) {
        *base = *base == 's' ? '*' : '+';
        memmove(base + 1, base + strlen("star_"), strlen(base + strlen("star_")) + 1);
    }
    return name;
}

LevelMaterialKind texture_kind(const char *name) {
    const char *base = texture_base_name(name);
    if (*base == '*' || *base == '!') return LEVEL_LIQUID;
    if (*base == '{') return LEVEL_FENCE;
    return starts_with(base, "sky") ? LEVEL_SKY : LEVEL_SOLID;
}

// A sky that is twice as wide as high is two layers. The left one has holes, and is the nearer.
static bool split_sky(Image *images[2], Error *error) {
    Image *whole = images[0];
    int side = whole->height;
    if (whole->width != 2 * side) return true;
    shared_release(images[1]);
    for (int i = 0; i < 2; i++) {
        images[i] = image_create_uninitialised(side, side, error);
        for (int y = 0; images[i] && y < side; y++)
            memcpy(image_row(images[i], y), image_row(whole, y) + (i ? 0 : side),
                   side * sizeof(Pixel));
    }
    shared_release(whole);
    return images[0] && images[1];
}

static bool push_material(const QuakeFile *file, LevelMaterial material, Image *const images[2]) {
    World *world = file->world;
    material.texture = world_add_texture(world, images[0], file->error);
    material.fullbright = images[1] ? world_add_texture(world, images[1], file->error) : NO_TEXTURE;
    if (material.texture < 0 || (images[1] && material.fullbright < 0)) return false;
    return array_push(&world->level->materials, material) || fail_memory(file->error);
}

bool materials_add(const QuakeFile *file, const char *name, Image *images[2]) {
    LevelMaterial material = {.kind = texture_kind(name), .part = NO_PART};
    if (!images[0]) images[0] = image_placeholder(file->error);
    bool good = images[0] && (material.kind != LEVEL_SKY || split_sky(images, file->error));
    // Another frame may glow though this one does not.
    if (good && !images[1] && *texture_base_name(name) == '+') {
        images[1] = image_create(images[0]->width, images[0]->height, file->error);
        good = images[1];
    }
    good = good &&
           (level_add_text(file->world->level, name, strlen(name), &material.name) ||
            fail_memory(file->error)) &&
           push_material(file, material, images);
    shared_release(images[0]);
    shared_release(images[1]);
    return good;
}

bool materials_use(const QuakeFile *file, uint32_t *material) {
    Level *level = file->world->level;
    LevelMaterial copy = level->materials.items[*material];
    if (*texture_base_name(level_text(level, copy.name)) != '+') return true;
    copy.part = (int32_t)level->parts.count - 1;
    for (size_t i = level->materials.count; i-- > 0 && level->materials.items[i].part == copy.part;)
        if (level->materials.items[i].name == copy.name) {
            *material = (uint32_t)i;
            return true;
        }
    *material = (uint32_t)level->materials.count;
    Image **slots = file->world->textures.items;
    return push_material(file, copy, (Image *[]){slots[copy.texture], slots[copy.fullbright]});
}

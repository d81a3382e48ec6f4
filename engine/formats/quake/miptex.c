#include "formats/quake/miptex.h"

#include <stdio.h>

enum { FIRST_FULLBRIGHT = 224, FENCE_HOLE = 255, SKY_HOLE = 0, MIPTEX_MAX_SIDE = 4096 };
enum { PAK_HEADER_SIZE = 12, PAK_ENTRY_SIZE = 64, PAK_NAME_SIZE = 56, MOST_FOLDERS_UP = 5 };

static const char PALETTE_NAME[] = "gfx/palette.lmp";

static const char *find_in_pak(const char *bytes, size_t size) {
    if (size < PAK_HEADER_SIZE || memcmp(bytes, "PACK", 4) != 0) return NULL;
    uint32_t start = little_u32(bytes + 4), length = little_u32(bytes + 8);
    if (!quake_fits(start, length, size)) return NULL;
    for (size_t i = 0; i < length / PAK_ENTRY_SIZE; i++) {
        const char *entry = bytes + start + i * PAK_ENTRY_SIZE;
        uint32_t offset = little_u32(entry + PAK_NAME_SIZE);
        if (strncasecmp(entry, PALETTE_NAME, sizeof PALETTE_NAME) == 0 &&
            quake_fits(offset, PALETTE_SIZE, size))
            return bytes + offset;
    }
    return NULL;
}

static bool try_file(const MeshAssets *assets, const char *owner, const char *name, bool is_pak,
                     QuakePalette *palette) {
    char path[PATH_MAX];
    size_t size;
    Error error;
    if (!assets->find(assets->context, owner, name, path)) return false;
    char *bytes = assets->read(assets->context, path, &size, &error);
    if (!bytes) {
        mesh_assets_warn(assets, "%s", error.message);
        return false;
    }
    const char *colors = size >= PALETTE_SIZE ? bytes : NULL;
    if (is_pak) colors = find_in_pak(bytes, size);
    if (colors) memcpy(palette->colors, colors, PALETTE_SIZE);
    palette->found = colors;
    memory_free(bytes);
    return palette->found;
}

static bool palette_find(const MeshAssets *assets, const char *path, QuakePalette *palette) {
    static const char *const games[] = {"", "id1/"};
    for (size_t game = 0; game < COUNT_OF(games); game++)
        for (int up = 0; up <= MOST_FOLDERS_UP; up++)
            for (int is_pak = 0; is_pak < 2; is_pak++) {
                char name[64];
                (void)snprintf(name, sizeof name, "%.*s%s%s", 3 * up, "../../../../../",
                               games[game], is_pak ? "pak0.pak" : PALETTE_NAME);
                if (try_file(assets, path, name, is_pak, palette)) return true;
            }
    return false;
}

void palette_require(const MeshAssets *assets, const char *path, QuakePalette *palette) {
    if (palette->found || palette_find(assets, path, palette)) return;
    mesh_assets_warn(assets, "%s: its textures are grey, as no folder above it has %s or pak0.pak",
                     path, PALETTE_NAME);
    // Quake's palette is ramps of 16 shades, which run from dark to light in its first half.
    for (int i = 0; i < 256; i++)
        memset(palette->colors[i], 32 + 10 * (i < 128 ? i % 16 : 15 - i % 16), 3);
    palette->found = true;
}

const char *miptex_read(const char *bytes, size_t size, bool has_palette, Miptex *miptex) {
    if (size < MIPTEX_HEADER_SIZE) return "its header is cut short";
    *miptex = (Miptex){.width = little_u32(bytes + 16), .height = little_u32(bytes + 20)};
    if (miptex->width - 1 >= MIPTEX_MAX_SIDE || miptex->height - 1 >= MIPTEX_MAX_SIDE)
        return "its sides must be from 1 to 4096";
    uint64_t area = (uint64_t)miptex->width * miptex->height, offset = little_u32(bytes + 24);
    if (offset == 0) return NULL;
    if (!quake_fits(offset, area, size)) return "its texels are cut short";
    miptex->texels = (const uint8_t *)bytes + offset;
    if (!has_palette) return NULL;
    offset = little_u32(bytes + 36) + area / 64 + 2; // past the last mipmap and a count
    if (!quake_fits(offset, PALETTE_SIZE, size)) return "its palette is cut short";
    miptex->own_palette = (const uint8_t *)bytes + offset;
    return NULL;
}

static Image *paint(const Miptex *miptex, const Pixel colors[256], Error *error) {
    Image *image = image_create_uninitialised((int)miptex->width, (int)miptex->height, error);
    for (size_t i = 0; image && i < (size_t)miptex->width * miptex->height; i++)
        image->pixels[i] = colors[miptex->texels[i]];
    return image;
}

bool miptex_decode(const Miptex *miptex, const QuakePalette *palette, LevelMaterialKind kind,
                   Image *images[2], Error *error) {
    const uint8_t *rgb =
        miptex->own_palette ? miptex->own_palette : (const uint8_t *)palette->colors;
    Pixel colors[256];
    for (int i = 0; i < 256; i++, rgb += 3)
        colors[i] = COLOR_BLACK | (Pixel)rgb[0] << 16 | (Pixel)rgb[1] << 8 | rgb[2];
    if (kind == LEVEL_FENCE) colors[FENCE_HOLE] = 0;
    images[1] = NULL;
    images[0] = paint(miptex, colors, error);
    if (!images[0]) return false;
    bool glows = false, has_layers = kind == LEVEL_SKY && miptex->width == 2 * miptex->height;
    for (size_t i = 0; i < (size_t)miptex->width * miptex->height; i++) {
        uint8_t texel = miptex->texels[i];
        glows |= texel >= FIRST_FULLBRIGHT && colors[texel];
        if (has_layers && texel == SKY_HOLE && i % miptex->width < miptex->height)
            images[0]->pixels[i] = 0;
    }
    if (!glows || miptex->own_palette || kind == LEVEL_SKY || kind == LEVEL_LIQUID) return true;
    memset(colors, 0, FIRST_FULLBRIGHT * sizeof *colors);
    images[1] = paint(miptex, colors, error);
    if (!images[1]) shared_release(images[0]);
    return images[1];
}

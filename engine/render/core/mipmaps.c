#include "render/core/mipmaps.h"

#include "base/memory.h"

static int level_side(int side, int level) {
    return MAX(1, side >> level);
}

static TextureOpacity copy_first_level(const Image *image, Color *texels) {
    size_t count = (size_t)image->width * image->height;
    Pixel common = COLOR_BLACK;
    for (size_t i = 0; i < count; i++)
        common &= texels[i] = image->pixels[i];
    if (common == COLOR_BLACK) return TEXTURE_OPAQUE;
    TextureOpacity opacity = TEXTURE_MASKED;
    for (size_t i = 0; i < count; i++) {
        if (texels[i] >> 24 == 0 || texels[i] >> 24 == 255) continue;
        texels[i] = color_unpremultiply(texels[i]);
        opacity = TEXTURE_TRANSLUCENT;
    }
    return opacity;
}

// Two channels at a time, which needs no weights where all four are alike in alpha.
static Color average_square(const Color *upper, const Color *lower) {
    Color mean = 0;
    for (int shift = 0; shift <= 8; shift += 8) {
        uint32_t sums = 0x00020002;
        for (int i = 0; i < 2; i++)
            sums += (upper[i] >> shift & 0x00FF00FF) + (lower[i] >> shift & 0x00FF00FF);
        mean |= (sums >> 2 & 0x00FF00FF) << shift;
    }
    return mean;
}

// Weighted by alpha, so that holes do not darken their rims.
static Color average(const Color *texels, int width, Rect area, bool masked) {
    uint32_t alpha = 0, sums[3] = {0};
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            Color texel = texels[(size_t)y * width + x];
            alpha += texel >> 24;
            for (int i = 0; i < 3; i++)
                sums[i] += (texel >> 8 * i & 255) * (texel >> 24);
        }
    }
    uint32_t count = (area.right - area.left) * (area.bottom - area.top);
    if (!alpha || (masked && 2 * alpha < 255 * count)) return 0;
    Color color = (masked ? 255 : (alpha + count / 2) / count) << 24;
    for (int i = 0; i < 3; i++)
        color |= (sums[i] + alpha / 2) / alpha << 8 * i;
    return color;
}

static void shrink_into(Mipmaps *mipmaps, int level) {
    int width = level_side(mipmaps->width, level), height = level_side(mipmaps->height, level);
    int wider = level_side(mipmaps->width, level - 1),
        taller = level_side(mipmaps->height, level - 1);
    const Color *from = mipmaps->texels + mipmaps->starts[level - 1];
    Color *to = mipmaps->texels + mipmaps->starts[level];
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            Rect area = {2 * x, 2 * y, x + 1 < width ? 2 * x + 2 : wider,
                         y + 1 < height ? 2 * y + 2 : taller};
            const Color *upper = from + (size_t)area.top * wider + area.left,
                        *lower = upper + wider;
            bool plain =
                area.right - area.left == 2 && area.bottom - area.top == 2 &&
                ((upper[0] ^ upper[1]) | (upper[0] ^ lower[0]) | (upper[0] ^ lower[1])) >> 24 == 0;
            *to++ = plain ? average_square(upper, lower)
                          : average(from, wider, area, mipmaps->opacity == TEXTURE_MASKED);
        }
    }
}

const Mipmaps *image_mipmaps(Image *image) {
    if (image->mipmaps) return image->mipmaps;
    Mipmaps layout = {.width = image->width, .height = image->height};
    size_t total = 0;
    for (int level = 0; MAX(image->width, image->height) >> level; level++) {
        layout.last_level = level;
        layout.starts[level] = (uint32_t)total;
        total += (size_t)level_side(image->width, level) * level_side(image->height, level);
    }
    total += (size_t)PATCH_HEIGHT * image->width + MIPMAP_SLACK;
    Mipmaps *mipmaps = memory_allocate(1, sizeof layout + total * sizeof(Color));
    if (!mipmaps) return NULL;
    *mipmaps = layout;
    mipmaps->opacity = copy_first_level(image, mipmaps->texels);
    for (int level = 1; level <= layout.last_level; level++)
        shrink_into(mipmaps, level);
    image->mipmaps = mipmaps;
    return mipmaps;
}

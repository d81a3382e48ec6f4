#include "render/mipmaps.h"

#include "base/memory.h"

static int level_side(int side, int level) {
    return MAX(1, side >> level);
}

static TextureOpacity copy_first_level(const Image *image, Color *texels) {
    bool holes = false, translucent = false;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint32_t alpha = image->pixels[i] >> 24;
        holes |= alpha < 255;
        translucent |= alpha > 0 && alpha < 255;
        texels[i] = color_unpremultiply(image->pixels[i]);
    }
    return translucent ? TEXTURE_TRANSLUCENT : holes ? TEXTURE_MASKED : TEXTURE_OPAQUE;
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
            *to++ = average(from, wider, area, mipmaps->opacity == TEXTURE_MASKED);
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
    Mipmaps *mipmaps = memory_allocate(1, sizeof layout + total * sizeof(Color));
    if (!mipmaps) return NULL;
    *mipmaps = layout;
    mipmaps->opacity = copy_first_level(image, mipmaps->texels);
    for (int level = 1; level <= layout.last_level; level++)
        shrink_into(mipmaps, level);
    image->mipmaps = mipmaps;
    return mipmaps;
}

#include "render/core/facet.h"

Material material_of(const Mipmaps *texture) {
    if (!texture) return (Material){0};
    return (Material){.texture = texture,
                      .wrap = {texture->sampler.wrap[0], texture->sampler.wrap[1]},
                      .cell = {0, 0, texture->width, texture->height},
                      .last_level = texture->last_level,
                      .plain = sampler_is_plain(texture->sampler)};
}

void material_confine(Material *material, int axis, int first, int end) {
    int side = axis ? material->texture->height : material->texture->width;
    first = CLAMP(first, 0, side - 1);
    end = CLAMP(end, first + 1, side);
    material->wrap[axis] = WRAP_CLAMP;
    material->plain = false;
    *(axis ? &material->cell.top : &material->cell.left) = first;
    *(axis ? &material->cell.bottom : &material->cell.right) = end;
    if (end - first == side) return;
    int level = 31 - __builtin_clz(end - first);
    level -= (first + (1 << level) - 1) >> level >= end >> level;
    material->last_level = MIN(material->last_level, level);
}

Lightmap lightmap_of(const Mipmaps *picture, bool overbright) {
    enum { WHITE_IS_ONE = (LIGHTMAP_WEIGHT_ONE * 128 + 254) / 255 };
    return (Lightmap){.luxels = picture->texels,
                      .width = picture->width,
                      .height = picture->height,
                      .layers = 1,
                      .sampler = picture->sampler,
                      .weights = {overbright ? LIGHTMAP_WEIGHT_ONE : WHITE_IS_ONE}};
}

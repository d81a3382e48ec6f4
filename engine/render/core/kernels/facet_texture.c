// Finds a block's texels.
#include "render/core/kernels/facet.h"

// As level_of_step gives it. It never falls as the divisor does, even past the horizon.
INLINE vint level_at(const Facet *facet, vfloat divisor, float bias) {
    vfloat z = 1 / max_float(divisor, splat_float(1e-30F));
    vfloat step = z * max_float(facet->texel_steps[1] * z, splat_float(facet->texel_steps[0]));
    return level_of_step(step * bias, facet->material.last_level);
}

INLINE bool blends_levels(const Material *material) {
    return material->texture->sampler.mipmaps == MIPMAPS_LINEAR;
}

// The level changes one way along a row, and along a column, so the corners tell.
void KERNEL(find_even_level)(Painter *painter, Rect box) {
    const Facet *facet = painter->facet;
    vfloat across = to_float(box.left + (-(lane_numbers() & 1) & (rect_width(box) - 1))) - facet->x;
    vfloat down =
        to_float(box.top + (-(lane_numbers() >> 1 & 1) & (rect_height(box) - 1))) - facet->y;
    Gradient divisor = facet->divisor;
    vint numbers =
        level_at(facet, divisor.start + divisor.per_x * across + divisor.per_y * down, MIP_BIAS) >>
        23;
    painter->has_even_level = all_lanes(numbers == numbers[0]) && !blends_levels(&facet->material);
    if (painter->has_even_level)
        painter->levels = numbered_levels(facet->material.texture, numbers);
}

// In fixed point, and with the base taken in, which saves an addition for each row.
INLINE Slope fixed_slope(const Facet *facet, int which, Slope divisor, int x) {
    VaryingSlope varying = varying_slope(facet, which, x);
    float part = varying.base - floor_float(splat_float(varying.base))[0];
    return (Slope){(varying.weighted.level + part * divisor.level) * TEXTURE_ONE,
                   (varying.weighted.per_y + part * divisor.per_y) * TEXTURE_ONE};
}

// `even` is the levels of every row, or NULL.
INLINE void find_places(const Facet *facet, const Block *block, const MipLevels *even,
                        vuint *restrict places) {
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    Slope u = fixed_slope(facet, PLANE_U, divisor, block->x);
    Slope v = fixed_slope(facet, PLANE_V, divisor, block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vfloat here = slope_at(divisor, down), z = 1 / here;
        MipLevels levels =
            even ? *even
                 : numbered_levels(facet->material.texture, level_at(facet, here, MIP_BIAS) >> 23);
        vint column = texel_of(to_int(slope_at(u, down) * z), levels.width);
        vint line = texel_of(to_int(slope_at(v, down) * z), levels.height);
        places[row] = (vuint)texel_place(levels.start + column, line, levels.width);
    }
}

// The texels of a level that lie wholly within the cell.
INLINE TexelAxis cell_axis(vint side, vint number, int first, int end, Wrap wrap) {
    return (TexelAxis){side, -(splat_int(-first) >> number),
                       max_int((splat_int(end) >> number) - 1, splat_int(0)), wrap};
}

INLINE void sample_rows(const Material *material, const MipLevels *levels, const Wrap wrap[2],
                        const vfloat *u, const vfloat *v, int count, vuint *restrict texels) {
    const Color *all = material->texture->texels;
    Rect cell = material->cell;
    vint start = levels->start;
    TexelAxis across = cell_axis(levels->width, levels->number, cell.left, cell.right, wrap[0]);
    TexelAxis down = cell_axis(levels->height, levels->number, cell.top, cell.bottom, wrap[1]);
    sample_vectors(all, start, &across, &down, material->texture->sampler.filter, u, v, count,
                   texels);
}

// The commonest wrappings get loops of their own.
static void sample_level(const Material *material, const MipLevels *levels, const vfloat *u,
                         const vfloat *v, int count, vuint *texels) {
    static const Wrap repeats[] = {WRAP_REPEAT, WRAP_REPEAT}, clamps[] = {WRAP_CLAMP, WRAP_CLAMP};
    const Wrap wrap[] = {material->wrap[0], material->wrap[1]};
    if (wrap[0] == WRAP_REPEAT && wrap[1] == WRAP_REPEAT)
        sample_rows(material, levels, repeats, u, v, count, texels);
    else if (wrap[0] == WRAP_CLAMP && wrap[1] == WRAP_CLAMP)
        sample_rows(material, levels, clamps, u, v, count, texels);
    else
        sample_rows(material, levels, wrap, u, v, count, texels);
}

static void sample_changing_levels(const Facet *facet, const Block *block, const vfloat *u,
                                   const vfloat *v, vuint *texels) {
    const Material *material = &facet->material;
    bool blends = blends_levels(material);
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vint level = level_at(facet, slope_at(divisor, down), blends ? 1 : MIP_BIAS);
        MipLevels levels = numbered_levels(material->texture, level >> 23);
        sample_level(material, &levels, u + row, v + row, 1, texels + row);
        vint weight = level >> 8 & 0x7FFF;
        if (!blends || !any_lane(weight != 0)) continue;
        vuint smaller;
        levels = numbered_levels(material->texture, (level >> 23) - (weight != 0));
        sample_level(material, &levels, u + row, v + row, 1, &smaller);
        texels[row] = mix_texels(texels[row], smaller, weight);
    }
}

INLINE void find_coordinates(const Facet *facet, const Block *block, vfloat *restrict u,
                             vfloat *restrict v) {
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    VaryingSlope across = varying_slope(facet, PLANE_U, block->x);
    VaryingSlope below = varying_slope(facet, PLANE_V, block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        vfloat z = 1 / slope_at(divisor, down);
        u[row] = varying_at(across, down, z);
        v[row] = varying_at(below, down, z);
    }
}

// True if each of the block's columns keeps to one level.
INLINE bool find_block_levels(const Facet *facet, const Block *block, MipLevels *levels) {
    if (blends_levels(&facet->material)) return false;
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    vfloat top = splat_float((float)block->y - facet->y), bottom = top + (float)(block->count - 1);
    vint numbers = level_at(facet, slope_at(divisor, top), MIP_BIAS) >> 23;
    if (any_lane(numbers != level_at(facet, slope_at(divisor, bottom), MIP_BIAS) >> 23))
        return false;
    *levels = numbered_levels(facet->material.texture, numbers);
    return true;
}

bool KERNEL(texture_block)(const Painter *painter, const Block *block, vuint *texels) {
    const Facet *facet = painter->facet;
    const Material *material = &facet->material;
    MipLevels levels = painter->levels;
    bool even = painter->has_even_level || find_block_levels(facet, block, &levels);
    if (material->plain) {
        if (even)
            find_places(facet, block, &levels, texels);
        else
            find_places(facet, block, NULL, texels);
        return true;
    }
    vfloat u[BLOCK_ROWS], v[BLOCK_ROWS];
    if (facet->sky_shape)
        KERNEL(map_sky)(facet, block, u, v);
    else
        find_coordinates(facet, block, u, v);
    if (even)
        sample_level(material, &levels, u, v, block->count, texels);
    else
        sample_changing_levels(facet, block, u, v, texels);
    if (material->texture->opacity != TEXTURE_CUTOUT ||
        sampler_picks_texels(material->texture->sampler))
        return false;
    for (int row = 0; row < block->count; row++) // filtering may not soften a cut-out
        texels[row] = (texels[row] | COLOR_BLACK) & (vuint)((vint)texels[row] >> 31);
    return false;
}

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

// `even` is the levels of every row, or NULL.
INLINE void sample_plain(const Facet *facet, const Block *block, const MipLevels *even,
                         vuint *restrict texels) {
    const Mipmaps *texture = facet->material.texture;
    PlaceFinder finder = place_finder(facet, block->x);
    EACH_BLOCK_ROW(row, down, facet, block) {
        MipLevels levels =
            even ? *even
                 : numbered_levels(texture,
                                   level_at(facet, slope_at(finder.divisor, down), MIP_BIAS) >> 23);
        texels[row] = find_place(&finder, &levels, down);
    }
    for (int row = 0; row < block->count; row++)
        texels[row] = gather_stored(texture->texels, &texels[row]);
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

INLINE void pick_repeating(const Mipmaps *texture, MipLevels levels, const vfloat *u,
                           const vfloat *v, int count, vuint *restrict texels) {
    for (int row = 0; row < count; row++)
        texels[row] = place_at(&levels, u[row] * TEXTURE_ONE, v[row] * TEXTURE_ONE);
    for (int row = 0; row < count; row++)
        texels[row] = gather_stored(texture->texels, &texels[row]);
}

// The commonest wrappings get loops of their own.
static void sample_level(const Material *material, const MipLevels *levels, const vfloat *u,
                         const vfloat *v, int count, vuint *texels) {
    static const Wrap repeats[] = {WRAP_REPEAT, WRAP_REPEAT}, clamps[] = {WRAP_CLAMP, WRAP_CLAMP};
    static const Wrap skies[] = {WRAP_REPEAT, WRAP_CLAMP};
    const Wrap wrap[] = {material->wrap[0], material->wrap[1]};
    bool repeating = wrap[0] == WRAP_REPEAT && wrap[1] == WRAP_REPEAT;
    if (repeating && material->texture->sampler.filter == FILTER_NEAREST)
        pick_repeating(material->texture, *levels, u, v, count, texels);
    else if (repeating)
        sample_rows(material, levels, repeats, u, v, count, texels);
    else if (wrap[0] == WRAP_CLAMP && wrap[1] == WRAP_CLAMP)
        sample_rows(material, levels, clamps, u, v, count, texels);
    else if (wrap[0] == WRAP_REPEAT && wrap[1] == WRAP_CLAMP)
        sample_rows(material, levels, skies, u, v, count, texels);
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

// Close to a sine of `turns`, by two parabolas.
INLINE vfloat wave(vfloat turns) {
    vfloat part = turns - floor_float(turns + 0.5F);
    return part * (8 - 16 * abs_float(part));
}

INLINE void sway(const Ripple *ripple, int count, vfloat *restrict u, vfloat *restrict v) {
    for (int row = 0; row < count; row++) {
        vfloat across = ripple->reach[0] * wave(v[row] * ripple->waves[1] + ripple->phase);
        v[row] += ripple->reach[1] * wave(u[row] * ripple->waves[0] + ripple->phase);
        u[row] += across;
    }
}

bool KERNEL(find_block_levels)(const Facet *facet, const Block *block, MipLevels *levels) {
    if (blends_levels(&facet->material)) return false;
    Slope divisor = slope_of(facet, facet->divisor, block->x);
    vfloat top = splat_float((float)block->y - facet->y), bottom = top + (float)(block->count - 1);
    vint numbers = level_at(facet, slope_at(divisor, top), MIP_BIAS) >> 23;
    if (any_lane(numbers != level_at(facet, slope_at(divisor, bottom), MIP_BIAS) >> 23))
        return false;
    *levels = numbered_levels(facet->material.texture, numbers);
    return true;
}

void KERNEL(texture_block)(const Facet *facet, const Block *block, const MipLevels *even,
                           vuint *texels) {
    const Material *material = &facet->material;
    if (material->plain) {
        if (even)
            sample_plain(facet, block, even, texels);
        else
            sample_plain(facet, block, NULL, texels);
        return;
    }
    vfloat u[BLOCK_ROWS], v[BLOCK_ROWS];
    if (facet->sky_shape)
        KERNEL(map_sky)(facet, block, u, v);
    else
        find_coordinates(facet, block, u, v);
    if (material->ripple) sway(material->ripple, block->count, u, v);
    if (even)
        sample_level(material, even, u, v, block->count, texels);
    else
        sample_changing_levels(facet, block, u, v, texels);
    if (material->texture->opacity != TEXTURE_CUTOUT ||
        sampler_picks_texels(material->texture->sampler))
        return;
    for (int row = 0; row < block->count; row++) // filtering may not soften a cut-out
        texels[row] = (texels[row] | COLOR_BLACK) & (vuint)((vint)texels[row] >> 31);
}

// The one sampler: from texture coordinates to texels, for surfaces and for formulas.
// Coordinates are 1 for each repeat, with v = 0 at the top. Texels are filtered as they are stored.
#pragma once

#include "render/core/kernels/pixels.h"
#include "render/core/mipmaps.h"
#include "render/core/tile.h"

// The mipmap level of each lane.
typedef struct {
    vint start, width, height;
    vint number;
} MipLevels;

// `step` is how many of the largest level's texels a pixel spans. The level drops at a step of 1.5,
// where texels start to be skipped often enough to shimmer.
#define MIP_BIAS (4.0F / 3)

INLINE MipLevels only_level(int width, int height) {
    return (MipLevels){.width = splat_int(width), .height = splat_int(height)};
}

INLINE MipLevels numbered_levels(const Mipmaps *texture, vint number) {
    MipLevels levels = only_level(texture->width, texture->height);
    if (!any_lane(number > 0)) return levels;
    levels.number = number;
    levels.start = (vint)pick_lanes(load_uint(texture->starts), load_uint(texture->starts + LANES),
                                    number & (2 * LANES - 1));
    if (2 * LANES < MIPMAP_MAX_LEVELS) levels.start = (vint)gather_uint(texture->starts, number);
    levels.width = max_int(levels.width >> number, splat_int(1));
    levels.height = max_int(levels.height >> number, splat_int(1));
    return levels;
}

// The level above bit 23, and roughly the way to the next below it.
INLINE vint level_of_step(vfloat step, int last_level) {
    return (vint)clamp_float(step, 1, (float)(1 << last_level)) - (127 << 23);
}

INLINE MipLevels choose_levels(const Mipmaps *texture, vfloat step) {
    return numbered_levels(texture, level_of_step(step * MIP_BIAS, texture->last_level) >> 23);
}

// The quick way, for a plain sampler: coordinates are fixed-point, so their low 16 bits wrap as the
// texture repeats.
#define TEXTURE_ONE 65536.0F

INLINE vint wrap_to_fixed(vfloat coordinate) {
    return to_int(clamp_float(coordinate - floor_float(coordinate), 0, 1) * TEXTURE_ONE);
}

// For a side of any length, without a division.
INLINE vint texel_of(vint coordinate, vint side) {
    return take_fraction(coordinate, side);
}

// `column` is a level's start plus a texel across.
INLINE vint texel_place(vint column, vint row, vint width) {
    return column + multiply_pairs((vshort)row, (vshort)width);
}

// The coordinates are times TEXTURE_ONE.
INLINE vuint place_at(const MipLevels *levels, vfloat u, vfloat v) {
    vint column = texel_of(to_int(u), levels->width), row = texel_of(to_int(v), levels->height);
    return (vuint)texel_place(levels->start + column, row, levels->width);
}

// The general way. Along one axis of a level: the texels that may be read, and what lies past them.
typedef struct {
    vint side, first, last;
    Wrap wrap;
} TexelAxis;

INLINE TexelAxis whole_axis(vint side, Wrap wrap) {
    return (TexelAxis){side, {0}, side - 1, wrap};
}

// To 0..1. NaN gives 0.
INLINE vfloat fold_coordinate(vfloat coordinate, Wrap wrap) {
    if (wrap == WRAP_REPEAT) coordinate -= floor_float(coordinate);
    if (wrap == WRAP_MIRROR)
        coordinate = abs_float(coordinate - 2 * floor_float(coordinate * 0.5F + 0.5F));
    return clamp_float(coordinate, 0, 1);
}

INLINE vint keep_within(const TexelAxis *axis, vint texel) {
    return min_int(max_int(texel, axis->first), axis->last);
}

INLINE vint nearest_texel(const TexelAxis *axis, vfloat coordinate) {
    if (axis->wrap != WRAP_CLAMP) coordinate = fold_coordinate(coordinate, axis->wrap);
    coordinate = max_float(coordinate * to_float(axis->side), to_float(axis->first));
    return to_int(min_float(coordinate, to_float(axis->last)));
}

// The two texels round a coordinate, and the weight of the second in 32768ths.
typedef struct {
    vint before, after, weight;
} TexelPair;

// From the first texel's middle, in 32768ths of a texel. The coordinate is from 0 to 1.
INLINE vint fixed_place(const TexelAxis *axis, vfloat coordinate) {
    return to_int(coordinate * to_float(axis->side << 15)) - (1 << 14);
}

INLINE TexelPair texels_round(const TexelAxis *axis, vfloat coordinate) {
    vint place = fixed_place(axis, fold_coordinate(coordinate, axis->wrap));
    TexelPair pair = {place >> 15, (place >> 15) + 1, place & 0x7FFF};
    if (axis->wrap == WRAP_REPEAT) {
        pair.before += pair.before >> 31 & axis->side;
        pair.after &= pair.after < axis->side;
    } else {
        pair.before = keep_within(axis, pair.before);
        pair.after = keep_within(axis, pair.after);
    }
    return pair;
}

INLINE vshort mix_channels(vshort from, vshort to, vshort weights) {
    return from + multiply_rounded(to - from, weights);
}

INLINE vshort in_both_halves(vint value) {
    return (vshort)(value | value << 16);
}

// `weight` is in 32768ths.
INLINE vuint mix_texels(vuint from, vuint to, vint weight) {
    vshort weights = in_both_halves(weight);
    return join_bytes(
        (vushort)mix_channels((vshort)even_bytes(from), (vshort)even_bytes(to), weights),
        (vushort)mix_channels((vshort)odd_bytes(from), (vshort)odd_bytes(to), weights));
}

// The corners of a square, in reading order.
INLINE vuint mix_square(const vuint corners[4], vint across, vint down) {
    vshort right = in_both_halves(across), below = in_both_halves(down), mixed[2];
#pragma GCC unroll 2
    for (int odd = 0; odd < 2; odd++) {
        vshort channels[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            channels[i] = (vshort)(odd ? odd_bytes(corners[i]) : even_bytes(corners[i]));
        mixed[odd] = mix_channels(mix_channels(channels[0], channels[1], right),
                                  mix_channels(channels[2], channels[3], right), below);
    }
    return join_bytes((vushort)mixed[0], (vushort)mixed[1]);
}

// `start` is where each lane's level begins among the texels, whose rows are `across->side` long.
INLINE vuint sample_linear(const uint32_t *texels, vint start, const TexelAxis *across,
                           const TexelAxis *down, vfloat u, vfloat v) {
    TexelPair x = texels_round(across, u), y = texels_round(down, v);
    vint upper = texel_place(start, y.before, across->side);
    vint lower = texel_place(start, y.after, across->side);
    const vuint places[] = {(vuint)(upper + x.before), (vuint)(upper + x.after),
                            (vuint)(lower + x.before), (vuint)(lower + x.after)};
    vuint corners[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        corners[i] = gather_stored(texels, &places[i]);
    return mix_square(corners, x.weight, y.weight);
}

// Lanes whose texels are both among those that may be read have their sign bits set.
INLINE vint inner_place(const TexelAxis *axis, vfloat coordinate, vint *texel, vint *weight) {
    vint place =
        fixed_place(axis, axis->wrap == WRAP_REPEAT
                              ? max_float(coordinate - floor_float(coordinate), (vfloat){0})
                              : fold_coordinate(coordinate, axis->wrap));
    *texel = place >> 15;
    *weight = place & 0x7FFF;
    return (*texel - axis->last) & (axis->first - 1 - *texel);
}

enum { MOST_SAMPLED_ROWS = 128 };

// Clear of the edges, where alone the wrapping matters, each lane reads a square of texels. In a
// `picture` those of neighbouring lanes mostly follow each other.
INLINE void sample_squares(const uint32_t *texels, vint start, const TexelAxis *across,
                           const TexelAxis *down, bool picture, const vfloat *u, const vfloat *v,
                           int count, vuint *result) {
    vuint places[MOST_SAMPLED_ROWS];
    vint weights[MOST_SAMPLED_ROWS][2];
    vint inner[MOST_SAMPLED_ROWS];
    ptrdiff_t pitch = across->side[0];
    vint one_level = across->side == (int)pitch;
    for (int i = 0; i < count; i++) {
        vint column, row;
        inner[i] = inner_place(across, u[i], &column, &weights[i][0]) &
                   inner_place(down, v[i], &row, &weights[i][1]);
        places[i] = (vuint)texel_place(start + column, row, across->side);
    }
    for (int i = 0; i < count; i++) {
        if (!all_lanes(inner[i] & one_level)) {
            result[i] = sample_linear(texels, start, across, down, u[i], v[i]);
            continue;
        }
        vuint corners[4];
        const uint32_t *first = texels + places[i][0];
        if (picture) __builtin_prefetch(first + 3 * MAX_LANES);
        if (picture && all_lanes((vint)places[i] - (int)places[i][0] == lane_numbers())) {
#pragma GCC unroll 4
            for (int n = 0; n < 4; n++)
                corners[n] = load_uint(first + n / 2 * pitch + n % 2);
        } else {
            gather_pairs(texels, &places[i], corners);
            gather_pairs(texels + pitch, &places[i], corners + 2);
        }
        result[i] = mix_square(corners, weights[i][0], weights[i][1]);
    }
}

// Samples `count` vectors. Finding all places before fetching any keeps the processor fuller.
INLINE void sample_vectors(const uint32_t *texels, vint start, const TexelAxis *across,
                           const TexelAxis *down, Filter filter, const vfloat *u, const vfloat *v,
                           int count, vuint *result) {
    if (filter == FILTER_LINEAR) {
        sample_squares(texels, start, across, down, false, u, v, count, result);
        return;
    }
    for (int i = 0; i < count; i++)
        result[i] = (vuint)texel_place(start + nearest_texel(across, u[i]),
                                       nearest_texel(down, v[i]), across->side);
    for (int i = 0; i < count; i++)
        result[i] = gather_stored(texels, &result[i]);
}

// Arithmetic on vectors of pixels, in 8-bit integers. Products are rounded to nearest.
#pragma once

#include "base/gather.h"
#include "base/lane_mask.h"

// Each 16-bit lane holds a byte: a * b / 255.
INLINE vushort multiply_bytes(vushort a, vushort b) {
    return divide_by_255(a * b);
}

INLINE vushort even_bytes(vuint pixels) {
    return (vushort)(pixels & 0x00FF00FF);
}
INLINE vushort odd_bytes(vuint pixels) {
    return (vushort)pixels >> 8;
}
INLINE vuint join_bytes(vushort even, vushort odd) {
    return (vuint)(even | odd << 8);
}

// Channel by channel.
INLINE vuint multiply_pixels(vuint a, vuint b) {
    return join_bytes(multiply_bytes(even_bytes(a), even_bytes(b)),
                      multiply_bytes(odd_bytes(a), odd_bytes(b)));
}

// All four channels by `factor`, which is 0..255.
INLINE vuint scale_pixels(vuint pixels, vuint factor) {
    vushort both = (vushort)(factor | factor << 16);
    return join_bytes(multiply_bytes(even_bytes(pixels), both),
                      multiply_bytes(odd_bytes(pixels), both));
}

INLINE vuint premultiply_pixels(vuint colors) {
    return scale_pixels(colors | 0xFF000000, colors >> 24);
}

// 255 less alpha. Not with `~`, for which GCC's AVX-512 code waits on an unrelated register.
INLINE vuint clearness(vuint pixels) {
    return 255 - (pixels >> 24);
}

// Both are premultiplied.
INLINE vuint blend_over(vuint source, vuint backdrop) {
    return source + scale_pixels(backdrop, clearness(source));
}

// One channel as 0..255. `shift` is 16 for red, 8 for green, 0 for blue, 24 for alpha.
INLINE vfloat channel_of(vuint pixels, int shift) {
    return to_float((vint)(pixels >> shift & 255));
}

// The reverse, rounded and clamped; NaN gives 0.
INLINE vuint channel_from(vfloat value, int shift) {
    return (vuint)to_int(clamp_float(value + 0.5F, 0, 255)) << shift;
}

// A light level from 0 to 127, in units of 1/512, in both halves of each lane. NaN gives 0.
INLINE vuint light_factors(vfloat light) {
    vuint factor = (vuint)to_int(clamp_float(light * 512 + 0.5F, 0, 65024));
    return factor | factor << 16;
}

// With a factor for each byte, in the order of scale_bytes. The result is opaque.
INLINE vuint light_bytes(vuint colors, vushort first, vushort last) {
    return narrow_bytes(halve_rounded(scale_bytes(colors, false, first)),
                        halve_rounded(scale_bytes(colors, true, last))) |
           0xFF000000;
}

// Light for each channel: `blue_red` has blue's factor in its low half.
INLINE vuint light_channels(vuint colors, vuint blue_red, vuint green) {
    return light_bytes(colors, interleave_halves((vushort)blue_red, (vushort)green, false),
                       interleave_halves((vushort)blue_red, (vushort)green, true));
}

INLINE vuint join_factors(vuint blue, vuint red) {
    return (blue & 0xFFFF) | (red & 0xFFFF0000);
}

// The default formula, p.color * p.light.
INLINE vuint light_colors(vuint colors, vuint factors) {
    return light_channels(colors, factors, factors);
}

// An opaque colour takes the alpha of another.
INLINE vuint with_alpha_of(vuint opaque, vuint colors) {
    return opaque & (colors | 0x00FFFFFF);
}

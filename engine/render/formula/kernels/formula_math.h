// The functions that formulas call. They are built of exactly rounded arithmetic alone, so that
// every processor gives the same bits, and are good to about a part in a million.
#pragma once

#include "render/core/kernels/arc_tangent.h"
#include "render/core/kernels/pixels.h"

#include <math.h>

INLINE vfloat power_of_two(vfloat exponent) {
    vfloat limited = clamp_float(exponent, -127, 128);
    vfloat whole = floor_float(limited + 0.5F), x = limited - whole;
    vfloat series = (x * 1.5403530e-4F + 1.3333558e-3F) * x + 9.6181291e-3F;
    series = ((series * x + 5.5504109e-2F) * x + 0.24022651F) * x + 0.69314718F;
    vfloat result = (series * x + 1) * (vfloat)((to_int(whole) + 127) << 23);
    return select_float(exponent >= -INFINITY, result, exponent);
}

INLINE vfloat logarithm_of_two(vfloat value) {
    enum { HALF_ROOT_TWO = 0x3F3504F3 }; // mantissas are brought to within sqrt(2) of 1
    vint bits = (vint)abs_float(value) - HALF_ROOT_TWO;
    vfloat mantissa = (vfloat)((bits & 0x7FFFFF) + HALF_ROOT_TWO);
    vfloat x = (mantissa - 1) / (mantissa + 1), square = x * x;
    vfloat series = ((square * 0.41219858F + 0.57707802F) * square + 0.96179669F) * square;
    vfloat result = to_float(bits >> 23) + (series + 2.8853901F) * x;
    result = select_float(value == 0, splat_float(-INFINITY), result);
    result = select_float(value == INFINITY, value, result);
    return select_float(value >= 0, result, splat_float(NAN));
}

// As in C, a negative base needs a whole exponent.
INLINE vfloat power(vfloat base, vfloat exponent) {
    vfloat size = power_of_two(exponent * logarithm_of_two(abs_float(base)));
    vint whole = floor_float(exponent) == exponent;
    vint even = floor_float(exponent * 0.5F) == exponent * 0.5F;
    vfloat negative = select_float(whole, select_float(even, size, -size), splat_float(NAN));
    vfloat result = select_float(base < 0, negative, size);
    return select_float((exponent == 0) | (base == 1), splat_float(1), result);
}

// sin(angle + half_turns * pi). Pi is taken off in parts whose products are exact.
INLINE vfloat sine(vfloat angle, float half_turns) {
    vfloat whole = floor_float(angle * (float)M_1_PI + (half_turns + 0.5F));
    vfloat turns = whole - half_turns;
    vfloat x = angle - turns * 3.140625F - turns * 9.67502594e-4F - turns * 1.50995799e-7F;
    x = max_float(splat_float(-2), min_float(splat_float(2), x));
    vfloat square = x * x;
    vfloat series = (square * 2.60831598e-6F - 1.98106907e-4F) * square + 8.33307859e-3F;
    vfloat result = (series * square - 0.166666597F) * square * x + x;
    return (vfloat)((vuint)result ^ (vuint)to_int(clamp_float(whole, -1e9F, 1e9F)) << 31);
}

INLINE vfloat lattice_value(vuint hash) {
    hash = (hash ^ hash >> 15) * 0x2C1B3C6D;
    return to_float((vint)(hash >> 8));
}

INLINE vfloat blend(vfloat from, vfloat to, vfloat amount) {
    return from + (to - from) * amount;
}

// Random values from 0 to 1 at whole coordinates, joined smoothly.
INLINE vfloat noise(vfloat x, vfloat y, vfloat z) {
    static const uint32_t strides[] = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D};
    vfloat point[] = {x, y, z}, amounts[3], edges[4];
    vuint hash = splat_uint(0x27D4EB2F);
    for (int axis = 0; axis < 3; axis++) {
        vfloat limited = clamp_float(point[axis], -1e9F, 1e9F), cell = floor_float(limited);
        vfloat part = limited - cell;
        amounts[axis] = part * part * (3 - 2 * part);
        hash += (vuint)to_int(cell) * strides[axis];
    }
    for (uint32_t edge = 0; edge < 4; edge++) {
        vuint start = hash + (edge % 2 * strides[1] + edge / 2 * strides[2]);
        edges[edge] = blend(lattice_value(start), lattice_value(start + strides[0]), amounts[0]);
    }
    vfloat low = blend(edges[0], edges[1], amounts[1]);
    vfloat high = blend(edges[2], edges[3], amounts[1]);
    return blend(low, high, amounts[2]) * 0x1p-24F;
}

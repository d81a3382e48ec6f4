// What simd.h declares, for WebAssembly. It has no high half of a product, and a browser makes nine
// instructions of the nearest thing, so those are worked out from low halves.
#pragma once

#include <wasm_simd128.h>

INLINE void stream_float(float *to, vfloat value) {
    store_float(to, value);
}

INLINE void finish_streaming(void) {}

INLINE void pause_processor(void) {}

INLINE vint to_int(vfloat value) {
    return wasm_i32x4_trunc_sat_f32x4((v128_t)value);
}

INLINE vfloat floor_float(vfloat value) {
    return (vfloat)wasm_f32x4_floor((v128_t)value);
}

INLINE vfloat sqrt_float(vfloat value) {
    return (vfloat)wasm_f32x4_sqrt((v128_t)value);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return (vfloat)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

INLINE vint min_int(vint a, vint b) {
    return wasm_i32x4_min(a, b);
}

INLINE vint max_int(vint a, vint b) {
    return wasm_i32x4_max(a, b);
}

INLINE vuint min_bytes(vuint a, vuint b) {
    return (vuint)wasm_u8x16_min((v128_t)a, (v128_t)b);
}

INLINE uint32_t mask_bits(vint mask) {
    return wasm_i32x4_bitmask(mask);
}

INLINE bool any_lane(vint mask) {
    return mask_bits(mask) != 0;
}

INLINE bool all_lanes(vint mask) {
    return mask_bits(mask) == (1U << LANES) - 1;
}

INLINE vuint high_bits_from(vint first) {
    // Minus a power of two, made as a float.
    vint power = (vint)(((vuint)(max_int(first, (vint){0}) & 31) + 256 + 127) << 23);
    return (vuint)(to_int((vfloat)power) & (first < 32));
}

INLINE vushort halve_rounded(vushort value) {
    return (vushort)wasm_u16x8_avgr((v128_t)value, (v128_t){0});
}

INLINE vushort divide_by_255(vushort value) {
    value += 128;
    return (value + (value >> 8)) >> 8;
}

INLINE vint take_fraction(vint fraction, vint whole) {
    return (vint)((vuint)(fraction & 0xFFFF) * (vuint)whole >> 16);
}

INLINE vshort multiply_rounded(vshort a, vshort b) {
    return (vshort)wasm_i16x8_q15mulr_sat((v128_t)a, (v128_t)b);
}

INLINE vint multiply_pairs(vshort a, vshort b) {
    return wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b);
}

INLINE vushort interleave_halves(vushort a, vushort b, bool last) {
    return last ? __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
                : __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

INLINE vushort spread_high_halves(vuint value, bool last) {
    vushort halves = (vushort)value;
    return last ? __builtin_shufflevector(halves, halves, 5, 5, 5, 5, 7, 7, 7, 7)
                : __builtin_shufflevector(halves, halves, 1, 1, 1, 1, 3, 3, 3, 3);
}

INLINE vushort scale_bytes(vuint bytes, bool last, vushort factors) {
    vushort half = (vushort)(last ? wasm_u16x8_extend_high_u8x16((v128_t)bytes)
                                  : wasm_u16x8_extend_low_u8x16((v128_t)bytes));
    return half * (factors >> 8) + (half * (factors & 255) >> 8);
}

INLINE vuint narrow_bytes(vushort first, vushort last) {
    return (vuint)wasm_u8x16_narrow_i16x8((v128_t)first, (v128_t)last);
}

// The bytes of `value` at the places in `order`. A place past the end gives 0.
INLINE vuint shuffle_bytes(vuint value, vuint order) {
    return (vuint)wasm_i8x16_swizzle((v128_t)value, (v128_t)order);
}

// What simd.h declares, for ARM64.
#pragma once

#include <arm_neon.h>

INLINE void stream_float(float *to, vfloat value) {
    store_float(to, value);
}

INLINE void finish_streaming(void) {}

INLINE void pause_processor(void) {
    __asm__ volatile("yield");
}

INLINE vint to_int(vfloat value) {
    return vcvtq_s32_f32(value);
}

INLINE vfloat floor_float(vfloat value) {
    return vrndmq_f32(value);
}

INLINE vfloat sqrt_float(vfloat value) {
    return vsqrtq_f32(value);
}

// NEON's own minimum and maximum treat NaN and -0 in other ways.
INLINE vfloat min_float(vfloat a, vfloat b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

INLINE vint min_int(vint a, vint b) {
    return vminq_s32(a, b);
}

INLINE vint max_int(vint a, vint b) {
    return vmaxq_s32(a, b);
}

INLINE vuint min_bytes(vuint a, vuint b) {
    return (vuint)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE uint32_t mask_bits(vint mask) {
    return vaddvq_u32((vuint)(mask >> 31) & (vuint){1, 2, 4, 8});
}

INLINE bool any_lane(vint mask) {
    return vminvq_s32(mask) < 0;
}

INLINE bool all_lanes(vint mask) {
    return vmaxvq_s32(mask) < 0;
}

INLINE vuint high_bits_from(vint first) {
    return vshlq_u32(splat_uint(UINT32_MAX), min_int(max_int(first, (vint){0}), splat_int(32)));
}

INLINE vushort halve_rounded(vushort value) {
    return vrshrq_n_u16(value, 1);
}

INLINE vushort divide_by_255(vushort value) {
    return vrshrq_n_u16(vrsraq_n_u16(value, value, 8), 8);
}

INLINE vint take_fraction(vint fraction, vint whole) {
    return (vint)(vmull_u16(vmovn_u32((vuint)fraction), vmovn_u32((vuint)whole)) >> 16);
}

INLINE vshort multiply_rounded(vshort a, vshort b) {
    return vqrdmulhq_s16(a, b);
}

INLINE vint multiply_pairs(vshort a, vshort b) {
    return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

INLINE vushort interleave_halves(vushort a, vushort b, bool last) {
    return last ? vzip2q_u16(a, b) : vzip1q_u16(a, b);
}

INLINE vushort spread_high_halves(vuint value, bool last) {
    vushort halves = (vushort)value;
    return last ? __builtin_shufflevector(halves, halves, 5, 5, 5, 5, 7, 7, 7, 7)
                : __builtin_shufflevector(halves, halves, 1, 1, 1, 1, 3, 3, 3, 3);
}

INLINE vushort scale_bytes(vuint bytes, bool last, vushort factors) {
    uint8x8_t half = last ? vget_high_u8((uint8x16_t)bytes) : vget_low_u8((uint8x16_t)bytes);
    return vsraq_n_u16(vmull_u8(half, vshrn_n_u16(factors, 8)), vmull_u8(half, vmovn_u16(factors)),
                       8);
}

INLINE vuint narrow_bytes(vushort first, vushort last) {
    return (vuint)vqmovun_high_s16(vqmovun_s16((vshort)first), (vshort)last);
}

// The bytes of `value` at the places in `order`. A place past the end gives 0.
INLINE vuint shuffle_bytes(vuint value, vuint order) {
    return (vuint)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)order);
}

// What simd.h declares, for SSE2, AVX2 and AVX-512.
#pragma once

#if LANES == 16
#include <immintrin.h>
#define X86(name) _mm512_##name
#elif LANES == 8
#include <immintrin.h>
#define X86(name) _mm256_##name
#else
#include <emmintrin.h>
#define X86(name) _mm_##name
#endif

typedef long long vbits VECTOR; // what the intrinsics take

INLINE void stream_float(float *to, vfloat value) {
    X86(stream_ps)(to, value);
}

INLINE void finish_streaming(void) {
    _mm_sfence();
}

INLINE void pause_processor(void) {
    _mm_pause();
}

INLINE vint to_int(vfloat value) {
    return (vint)X86(cvttps_epi32)(value);
}

INLINE vfloat floor_float(vfloat value) {
#if LANES > 4
    return X86(floor_ps)(value);
#else
    vfloat whole = to_float(to_int(value));
    whole += to_float(whole > value);
    vint exact = ~(abs_float(value) < 0x1p23F) | (value == 0);
    return select_float(exact, value, whole);
#endif
}

INLINE vfloat sqrt_float(vfloat value) {
    return X86(sqrt_ps)(value);
}

INLINE vfloat min_float(vfloat a, vfloat b) {
    return X86(min_ps)(a, b);
}

INLINE vfloat max_float(vfloat a, vfloat b) {
    return X86(max_ps)(a, b);
}

INLINE vint min_int(vint a, vint b) {
#if LANES > 4
    return (vint)X86(min_epi32)((vbits)a, (vbits)b);
#else
    return select_int(a < b, a, b);
#endif
}

INLINE vint max_int(vint a, vint b) {
#if LANES > 4
    return (vint)X86(max_epi32)((vbits)a, (vbits)b);
#else
    return select_int(a > b, a, b);
#endif
}

INLINE vuint min_bytes(vuint a, vuint b) {
    return (vuint)X86(min_epu8)((vbits)a, (vbits)b);
}

INLINE uint32_t mask_bits(vint mask) {
#if LANES == 16
    return _mm512_movepi32_mask((vbits)mask);
#else
    return (uint32_t)X86(movemask_ps)((vfloat)mask);
#endif
}

INLINE bool any_lane(vint mask) {
    return mask_bits(mask) != 0;
}

INLINE bool all_lanes(vint mask) {
    return mask_bits(mask) == (1U << LANES) - 1;
}

INLINE vuint high_bits_from(vint first) {
#if LANES > 4
    return (vuint)X86(sllv_epi32)((vbits)splat_int(-1), (vbits)max_int(first, (vint){0}));
#else
    // Minus a power of two, made as a float.
    vint power = (vint)(((vuint)(max_int(first, (vint){0}) & 31) + 256 + 127) << 23);
    return (vuint)(to_int((vfloat)power) & (first < 32));
#endif
}

INLINE vushort halve_rounded(vushort value) {
    return (vushort)X86(avg_epu16)((vbits)value, (vbits){0});
}

INLINE vushort divide_by_255(vushort value) {
    return (vushort)X86(mulhi_epu16)((vbits)(value + 128), (vbits)splat_uint(0x01010101));
}

INLINE vint take_fraction(vint fraction, vint whole) {
    return (vint)X86(mulhi_epu16)((vbits)fraction, (vbits)whole);
}

INLINE vshort multiply_rounded(vshort a, vshort b) {
#if LANES > 4
    return (vshort)X86(mulhrs_epi16)((vbits)a, (vbits)b);
#else
    return ((vshort)X86(mulhi_epi16)((vbits)(a * 4), (vbits)b) + 1) >> 1;
#endif
}

INLINE vint multiply_pairs(vshort a, vshort b) {
    return (vint)X86(madd_epi16)((vbits)a, (vbits)b);
}

INLINE vushort interleave_halves(vushort a, vushort b, bool last) {
    return (vushort)(last ? X86(unpackhi_epi16)((vbits)a, (vbits)b)
                          : X86(unpacklo_epi16)((vbits)a, (vbits)b));
}

INLINE vushort spread_high_halves(vuint value, bool last) {
#if LANES > 4
    vint order = 0x03020302 + ((lane_numbers() >> 1 & 1) + 2 * last) * 0x04040404;
    return (vushort)X86(shuffle_epi8)((vbits)value, (vbits)order);
#else
    vushort both = (vushort)(value >> 16 | (value & 0xFFFF0000));
    return interleave_halves(both, both, last);
#endif
}

INLINE vushort scale_bytes(vuint bytes, bool last, vushort factors) {
    vbits high = last ? X86(unpackhi_epi8)((vbits){0}, (vbits)bytes)
                      : X86(unpacklo_epi8)((vbits){0}, (vbits)bytes);
    return (vushort)X86(mulhi_epu16)(high, (vbits)factors);
}

INLINE vuint narrow_bytes(vushort first, vushort last) {
    return (vuint)X86(packus_epi16)((vbits)first, (vbits)last);
}

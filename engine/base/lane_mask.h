// A set of lanes, for inner loops. It does what a vector mask does, but AVX-512 keeps it in a
// register of bits, which GCC would otherwise turn into a vector and back at every step, and
// AVX2 heeds only each lane's sign. `&` and `|` combine two.
#pragma once

#include "base/simd.h"

#if LANES == 16

typedef __mmask16 LaneMask;

INLINE LaneMask where_negative(vint value) {
    return _mm512_movepi32_mask((vbits)value);
}
INLINE LaneMask where_not_negative(vint value) {
    return _mm512_cmpge_epi32_mask((vbits)value, (vbits){0});
}
INLINE LaneMask where_less(vint a, vint b) {
    return _mm512_cmplt_epi32_mask((vbits)a, (vbits)b);
}
INLINE LaneMask where_equal(vint a, vint b) {
    return _mm512_cmpeq_epi32_mask((vbits)a, (vbits)b);
}
INLINE LaneMask where_any_bit(vuint value, uint32_t bits) {
    return _mm512_test_epi32_mask((vbits)value, (vbits)splat_uint(bits));
}
// Those of `lanes` in which a >= b.
INLINE LaneMask where_at_least(LaneMask lanes, vfloat a, vfloat b) {
    return _mm512_mask_cmp_ps_mask(lanes, a, b, _CMP_GE_OQ);
}
// After a cast or an intrinsic, GCC 12 may spill 16 bits of a comparison and read back 32.
INLINE uint32_t lane_mask_bits(LaneMask mask) {
    uint32_t bits;
    __asm__("kmovw %1, %0" : "=r"(bits) : "k"(mask));
    return bits;
}
INLINE bool any_set(LaneMask mask) {
    return mask != 0;
}
// From the lowest bits.
INLINE LaneMask lane_mask_of_bits(uint32_t bits) {
    return (LaneMask)bits;
}
INLINE vuint select_where(LaneMask mask, vuint yes, vuint no) {
    return (vuint)_mm512_mask_mov_epi32((vbits)no, mask, (vbits)yes);
}

#else

typedef vint LaneMask;

INLINE LaneMask where_negative(vint value) {
    return LANES == 8 ? value : value >> 31;
}
INLINE LaneMask where_not_negative(vint value) {
    return ~where_negative(value);
}
INLINE LaneMask where_less(vint a, vint b) {
    return a < b;
}
INLINE LaneMask where_equal(vint a, vint b) {
    return a == b;
}
INLINE LaneMask where_any_bit(vuint value, uint32_t bits) {
    return (value & bits) != 0;
}
INLINE LaneMask where_at_least(LaneMask lanes, vfloat a, vfloat b) {
    return lanes & (a >= b);
}
INLINE uint32_t lane_mask_bits(LaneMask mask) {
    return mask_bits(mask);
}
INLINE bool any_set(LaneMask mask) {
    return any_lane(mask);
}
INLINE LaneMask lane_mask_of_bits(uint32_t bits) {
    return lanes_of_bits(bits);
}
INLINE vuint select_where(LaneMask mask, vuint yes, vuint no) {
#if LANES == 8
    return (vuint)_mm256_blendv_ps((vfloat)no, (vfloat)yes, (vfloat)mask);
#else
    return select_uint(mask, yes, no);
#endif
}

#endif

// The other lanes are 0.
INLINE vuint keep_where(LaneMask mask, vuint value) {
#if LANES == 16
    return (vuint)_mm512_maskz_mov_epi32(mask, (vbits)value);
#else
    return select_where(mask, value, (vuint){0});
#endif
}

// These may read and rewrite the whole vector, so the memory of the other lanes must be the
// caller's too.
INLINE void store_uint_where(void *to, LaneMask mask, vuint value) {
#if LANES == 16
    _mm512_mask_storeu_epi32(to, mask, (vbits)value);
#else
    store_uint(to, select_where(mask, value, load_uint(to)));
#endif
}

INLINE void store_float_where(float *to, LaneMask mask, vfloat value) {
#if LANES == 16
    _mm512_mask_storeu_ps(to, mask, value);
#else
    store_float(to, (vfloat)select_where(mask, (vuint)value, (vuint)load_float(to)));
#endif
}

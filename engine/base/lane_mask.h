// A choice of lanes, for inner loops. It does what a mask does, but AVX-512 keeps it in a register
// of bits, which GCC would otherwise turn into a vector and back at every step. `&` and `|` combine
// two.
#pragma once

#include "base/simd.h"

#if LANES == 16

typedef __mmask16 Choice;

INLINE Choice where_negative(vint value) {
    return _mm512_movepi32_mask((vbits)value);
}
INLINE Choice where_less(vint a, vint b) {
    return _mm512_cmplt_epi32_mask((vbits)a, (vbits)b);
}
INLINE Choice where_equal(vint a, vint b) {
    return _mm512_cmpeq_epi32_mask((vbits)a, (vbits)b);
}
INLINE Choice where_any_bit(vuint value, uint32_t bits) {
    return _mm512_test_epi32_mask((vbits)value, (vbits)splat_uint(bits));
}
// Those of `lanes` in which a >= b.
INLINE Choice where_at_least(Choice lanes, vfloat a, vfloat b) {
    return _mm512_mask_cmp_ps_mask(lanes, a, b, _CMP_GE_OQ);
}
// After a cast or an intrinsic, GCC 12 may spill 16 bits of a comparison and read back 32.
INLINE uint32_t choice_bits(Choice choice) {
    uint32_t bits;
    __asm__("kmovw %1, %0" : "=r"(bits) : "k"(choice));
    return bits;
}
INLINE bool any_chosen(Choice choice) {
    return choice != 0;
}
// From the lowest bits.
INLINE Choice choice_of_bits(uint32_t bits) {
    return (Choice)bits;
}
INLINE vuint choose(Choice choice, vuint yes, vuint no) {
    return (vuint)_mm512_mask_mov_epi32((vbits)no, choice, (vbits)yes);
}

#else

typedef vint Choice;

INLINE Choice where_negative(vint value) {
    return value >> 31;
}
INLINE Choice where_less(vint a, vint b) {
    return a < b;
}
INLINE Choice where_equal(vint a, vint b) {
    return a == b;
}
INLINE Choice where_any_bit(vuint value, uint32_t bits) {
    return (value & bits) != 0;
}
INLINE Choice where_at_least(Choice lanes, vfloat a, vfloat b) {
    return lanes & (a >= b);
}
INLINE uint32_t choice_bits(Choice choice) {
    return mask_bits(choice);
}
INLINE bool any_chosen(Choice choice) {
    return any_lane(choice);
}
INLINE Choice choice_of_bits(uint32_t bits) {
    return lanes_of_bits(bits);
}
INLINE vuint choose(Choice choice, vuint yes, vuint no) {
#if LANES == 8
    return (vuint)_mm256_blendv_ps((vfloat)no, (vfloat)yes, (vfloat)choice);
#else
    return select_uint(choice, yes, no);
#endif
}

#endif

INLINE bool all_chosen(Choice choice) {
    return choice_bits(choice) == (1U << LANES) - 1;
}

// These may read and rewrite the whole vector, so the memory of the other lanes must be the
// caller's too.
INLINE void store_uint_where(void *to, Choice choice, vuint value) {
#if LANES == 16
    _mm512_mask_storeu_epi32(to, choice, (vbits)value);
#else
    store_uint(to, choose(choice, value, load_uint(to)));
#endif
}

INLINE void store_float_where(float *to, Choice choice, vfloat value) {
#if LANES == 16
    _mm512_mask_storeu_ps(to, choice, value);
#else
    store_float(to, (vfloat)choose(choice, (vuint)value, (vuint)load_float(to)));
#endif
}

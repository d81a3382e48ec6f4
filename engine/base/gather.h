// Moving values between lanes, and between lanes and scattered places in memory.
#pragma once

#include "base/simd.h"

// Every index must be valid, also in lanes that are masked off later.
INLINE vuint gather_uint(const uint32_t *base, vint index) {
#if LANES == 16
    return (vuint)_mm512_i32gather_epi32((vbits)index, base, 4);
#elif LANES == 8
    return (vuint)_mm256_i32gather_epi32((const int *)base, (vbits)index, 4);
#else
    return (vuint){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
#endif
}

#if LANES > 4
INLINE __m256i load_eight(const uint32_t *base, const vuint *indices, int first) {
    __m256i pairs[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        pairs[i] =
            _mm256_blend_epi32(_mm256_set1_epi32((int)base[(*indices)[first + 2 * i]]),
                               _mm256_set1_epi32((int)base[(*indices)[first + 2 * i + 1]]), 0xAA);
    return _mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0xCC),
                              _mm256_blend_epi32(pairs[2], pairs[3], 0xCC), 0xF0);
}
#endif

// The same for indices that are in memory. Loading each lane takes half as long as a gather does.
INLINE vuint gather_stored(const uint32_t *base, const vuint *indices) {
#ifdef X86
    __asm__("" : "+r"(indices) : "m"(*indices)); // or GCC picks them out of a register
#endif
#if LANES == 16
    return (vuint)_mm512_inserti64x4(_mm512_castsi256_si512(load_eight(base, indices, 0)),
                                     load_eight(base, indices, 8), 1);
#elif LANES == 8
    return (vuint)load_eight(base, indices, 0);
#else
    return gather_uint(base, (vint)*indices);
#endif
}

#if LANES > 4
// The pairs at lanes `first`, `first` + 1, + 4 and + 5.
INLINE __m256i load_four_pairs(const uint32_t *base, const vuint *indices, int first) {
    __m256i pairs[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        long long pair;
        memcpy(&pair, base + (*indices)[first + i % 2 + i / 2 * 4], sizeof pair);
        pairs[i] = _mm256_set1_epi64x(pair);
    }
    return _mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0xCC),
                              _mm256_blend_epi32(pairs[2], pairs[3], 0xCC), 0xF0);
}
#endif

// As gather_stored, and also the values that follow those.
INLINE void gather_pairs(const uint32_t *base, const vuint *indices, vuint values[2]) {
#if LANES > 4
    __asm__("" : "+r"(indices) : "m"(*indices));
    vfloat halves[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
#if LANES == 16
        halves[i] = (vfloat)_mm512_inserti64x4(
            _mm512_castsi256_si512(load_four_pairs(base, indices, 2 * i)),
            load_four_pairs(base, indices, 8 + 2 * i), 1);
#else
        halves[i] = (vfloat)load_four_pairs(base, indices, 2 * i);
#endif
    }
    values[0] = (vuint)X86(shuffle_ps)(halves[0], halves[1], 0x88);
    values[1] = (vuint)X86(shuffle_ps)(halves[0], halves[1], 0xDD);
#else
    values[0] = gather_stored(base, indices);
    values[1] = gather_stored(base + 1, indices);
#endif
}

#ifndef X86
// From lane numbers to the places of those lanes' bytes.
INLINE vuint places_of_bytes(vint index) {
    return (vuint)index * 0x04040404 + 0x03020100;
}
#endif

// For indices below LANES.
INLINE vuint permute_lanes(vuint value, vint index) {
#if LANES == 16
    return (vuint)_mm512_permutexvar_epi32((vbits)index, (vbits)value);
#elif LANES == 8
    return (vuint)_mm256_permutevar8x32_epi32((vbits)value, (vbits)index);
#elif defined(X86)
    uint32_t lanes[LANES];
    store_uint(lanes, value);
    return gather_uint(lanes, index);
#else
    return shuffle_bytes(value, places_of_bytes(index));
#endif
}

// Lanes of `low`, and then of `high`, for indices below 2 * LANES.
INLINE vuint pick_lanes(vuint low, vuint high, vint index) {
#if LANES == 16
    return (vuint)_mm512_permutex2var_epi32((vbits)low, (vbits)index, (vbits)high);
#elif LANES == 8
    return select_uint(index < LANES, (vuint)_mm256_permutevar8x32_epi32((vbits)low, (vbits)index),
                       (vuint)_mm256_permutevar8x32_epi32((vbits)high, (vbits)index));
#elif defined(X86)
    uint32_t lanes[2 * LANES];
    store_uint(lanes, low);
    store_uint(lanes + LANES, high);
    return gather_uint(lanes, index);
#else
    vuint places = places_of_bytes(index);
    return shuffle_bytes(low, places) | shuffle_bytes(high, places ^ 0x10101010);
#endif
}

// Within each 16 bytes, as in a 4x4 matrix.
INLINE void transpose(const vfloat rows[4], vfloat columns[4]) {
#ifdef X86
    vfloat low[] = {X86(unpacklo_ps)(rows[0], rows[1]), X86(unpacklo_ps)(rows[2], rows[3])};
    vfloat high[] = {X86(unpackhi_ps)(rows[0], rows[1]), X86(unpackhi_ps)(rows[2], rows[3])};
    columns[0] = X86(shuffle_ps)(low[0], low[1], 0x44);
    columns[1] = X86(shuffle_ps)(low[0], low[1], 0xEE);
    columns[2] = X86(shuffle_ps)(high[0], high[1], 0x44);
    columns[3] = X86(shuffle_ps)(high[0], high[1], 0xEE);
#else
    vfloat low[2], high[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        low[i] = __builtin_shufflevector(rows[2 * i], rows[2 * i + 1], 0, 4, 1, 5);
        high[i] = __builtin_shufflevector(rows[2 * i], rows[2 * i + 1], 2, 6, 3, 7);
    }
    columns[0] = __builtin_shufflevector(low[0], low[1], 0, 1, 4, 5);
    columns[1] = __builtin_shufflevector(low[0], low[1], 2, 3, 6, 7);
    columns[2] = __builtin_shufflevector(high[0], high[1], 0, 1, 4, 5);
    columns[3] = __builtin_shufflevector(high[0], high[1], 2, 3, 6, 7);
#endif
}

// Four values that follow each other from each lane's place: `values[n]` has every lane's nth. It
// costs about what one gather does.
INLINE void load_fours(const float *base, const int32_t places[LANES], vfloat values[4]) {
    vfloat rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
#if LANES == 4
        rows[i] = load_float(base + places[i]);
#elif LANES == 8
        rows[i] = _mm256_loadu2_m128(base + places[4 + i], base + places[i]);
#else
        rows[i] = _mm512_insertf32x8(
            _mm512_castps256_ps512(_mm256_loadu2_m128(base + places[4 + i], base + places[i])),
            _mm256_loadu2_m128(base + places[12 + i], base + places[8 + i]), 1);
#endif
    }
    transpose(rows, values);
}

// The reverse, for lanes whose fours follow each other.
INLINE void store_fours(float *to, const vfloat values[4]) {
    vfloat rows[4];
    transpose(values, rows);
#pragma GCC unroll 16
    EACH_LANE(lane)
    memcpy(to + 4 * lane, (const float *)&rows[lane % 4] + lane / 4 * 4, 4 * sizeof *to);
}

// For each byte, the places of its set bits, a byte each. It is faster than pext, and on AMD's
// processors before Zen 3 by far.
extern const uint64_t places_of_set_bits[256];

// Stores the lanes named by `bits` side by side. It may write a whole vector.
INLINE void store_packed(void *to, uint32_t bits, vint value) {
#if LANES == 16
    store_int(to, (vint)_mm512_mask_compress_epi32((vbits)value, bits, (vbits)value));
#elif LANES == 8
    __m128i order = _mm_loadl_epi64((const void *)&places_of_set_bits[bits]);
    store_uint(to, permute_lanes((vuint)value, (vint)_mm256_cvtepu8_epi32(order)));
#elif defined(X86)
    int32_t *next = to;
    EACH_LANE(lane) {
        *next = value[lane];
        next += bits >> lane & 1;
    }
#else
    vuint order = splat_uint((uint32_t)places_of_set_bits[bits]);
    vuint index = shuffle_bytes(order, (vuint)lane_numbers() | 0x80808000);
    store_uint(to, permute_lanes((vuint)value, (vint)index));
#endif
}

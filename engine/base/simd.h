// Vector types as wide as the instruction set's registers, and what C's vector extensions lack.
// Every function gives the same bits on every instruction set, and no kernel's result may depend
// on LANES. A mask is a vint whose lanes are all ones or all zeros, as comparisons give.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// A kernel whose data comes in eights defines AT_MOST_8_LANES before it includes this.
#if defined(KERNEL_avx512) && !defined(AT_MOST_8_LANES)
#define LANES 16
#define X86(name) _mm512_##name
#elif defined(KERNEL_avx2) || defined(KERNEL_avx512)
#define LANES 8
#define X86(name) _mm256_##name
#elif defined(__SSE2__)
#define LANES 4
#define X86(name) _mm_##name
#else
#define LANES 4
#endif

#if LANES > 4
#include <immintrin.h>
#elif defined(X86)
#include <emmintrin.h>
#endif

// Forcing it makes instrumented code many times slower to compile.
#ifdef SANITIZED
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define VECTOR __attribute__((vector_size(LANES * 4)))
#define EACH_LANE(lane) for (int lane = 0; lane < LANES; lane++)
// Visits the set bits of a word, lowest first.
#define EACH_BIT(index, word)                                                                      \
    for (uint32_t index##_rest = (word), index = 0;                                                \
         index##_rest && (index = __builtin_ctz(index##_rest), true);                              \
         index##_rest &= index##_rest - 1)

typedef float vfloat VECTOR;
typedef int32_t vint VECTOR;
typedef uint32_t vuint VECTOR;
typedef int16_t vshort VECTOR;
typedef uint16_t vushort VECTOR;
typedef long long vbits VECTOR; // what the intrinsics take

// Loads and stores need no alignment.
INLINE vint load_int(const void *from) {
    vint value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE vuint load_uint(const void *from) {
    return (vuint)load_int(from);
}
INLINE vfloat load_float(const float *from) {
    return (vfloat)load_int(from);
}

INLINE void store_int(void *to, vint value) {
    typedef vint Unaligned __attribute__((aligned(4)));
    *(Unaligned *)to = value;
}

INLINE void store_uint(void *to, vuint value) {
    store_int(to, (vint)value);
}

INLINE void store_float(float *to, vfloat value) {
    typedef vfloat Unaligned __attribute__((aligned(4)));
    *(Unaligned *)to = value;
}

// Past the cache, without reading the line first. `to` is aligned to a vector.
INLINE void stream_float(float *to, vfloat value) {
#ifdef X86
    X86(stream_ps)(to, value);
#else
    store_float(to, value);
#endif
}

// Call before another thread reads what was streamed.
INLINE void finish_streaming(void) {
#ifdef X86
    _mm_sfence();
#endif
}

INLINE vint splat_int(int32_t value) {
    return value + (vint){0};
}
INLINE vuint splat_uint(uint32_t value) {
    return value + (vuint){0};
}
INLINE vfloat splat_float(float value) {
    return value - (vfloat){0};
}

INLINE vint lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_int(numbers);
}

INLINE vint lanes_between(int first, int end) {
    return (lane_numbers() >= first) & (lane_numbers() < end);
}

INLINE vfloat to_float(vint value) {
    return __builtin_convertvector(value, vfloat);
}

// Rounds towards zero. Out of range the result depends on the processor: clamp first.
INLINE vint to_int(vfloat value) {
#ifdef X86
    return (vint)X86(cvttps_epi32)(value);
#else
    return __builtin_convertvector(value, vint);
#endif
}

// Rounds to nearest, for magnitudes below 2^22.
INLINE vint round_to_int(vfloat value) {
    return (vint)((vuint)(value + 0x1.8p23F) - 0x4B400000);
}

// A bit for each lane whose sign bit is set.
INLINE uint32_t mask_bits(vint mask) {
#if LANES == 16
    return _mm512_movepi32_mask((vbits)mask);
#elif defined(X86)
    return (uint32_t)X86(movemask_ps)((vfloat)mask);
#else
    uint32_t bits = 0;
    EACH_LANE(lane) bits |= (uint32_t)(mask[lane] < 0) << lane;
    return bits;
#endif
}

// The reverse.
INLINE vint lanes_of_bits(uint32_t bits) {
    return ((int32_t)bits & 1 << lane_numbers()) != 0;
}

INLINE bool any_lane(vint mask) {
    return mask_bits(mask) != 0;
}
INLINE bool all_lanes(vint mask) {
    return mask_bits(mask) == (1U << LANES) - 1;
}

INLINE vint select_int(vint mask, vint yes, vint no) {
    return (mask & yes) | (~mask & no);
}
INLINE vuint select_uint(vint mask, vuint yes, vuint no) {
    return (vuint)select_int(mask, (vint)yes, (vint)no);
}
INLINE vfloat select_float(vint mask, vfloat yes, vfloat no) {
    return (vfloat)select_int(mask, (vint)yes, (vint)no);
}

// As with MIN and MAX, NaN in either gives `b`.
INLINE vfloat min_float(vfloat a, vfloat b) {
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return select_float(a < b, a, b);
#endif
}

INLINE vfloat max_float(vfloat a, vfloat b) {
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return select_float(a > b, a, b);
#endif
}

// NaN gives `low`.
INLINE vfloat clamp_float(vfloat value, float low, float high) {
    return min_float(max_float(value, splat_float(low)), splat_float(high));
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

INLINE int32_t lowest_lane(vint value) {
    int32_t lanes[LANES], lowest = INT32_MAX;
    memcpy(lanes, &value, sizeof lanes);
    EACH_LANE(lane) lowest = lanes[lane] < lowest ? lanes[lane] : lowest;
    return lowest;
}

INLINE int32_t highest_lane(vint value) {
    return ~lowest_lane(~value);
}

INLINE uint32_t bits_of_any_lane(vuint value) {
    uint32_t lanes[LANES], bits = 0;
    memcpy(lanes, &value, sizeof lanes);
    EACH_LANE(lane) bits |= lanes[lane];
    return bits;
}

// The bits from `first` up, which may be any number.
INLINE vuint high_bits_from(vint first) {
    first = max_int(first, (vint){0});
#if LANES > 4
    return (vuint)X86(sllv_epi32)((vbits)splat_int(-1), (vbits)first);
#else
    return splat_uint(UINT32_MAX) << (vuint)(first & 31) & (vuint)(first < 32);
#endif
}

INLINE vfloat abs_float(vfloat value) {
    return (vfloat)((vint)value & INT32_MAX);
}

INLINE vfloat sqrt_float(vfloat value) {
#ifdef X86
    return X86(sqrt_ps)(value);
#else
    EACH_LANE(lane) value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

INLINE vfloat floor_float(vfloat value) {
#if LANES > 4
    return X86(floor_ps)(value);
#else
    vfloat whole = to_float(to_int(clamp_float(value, -0x1p23F, 0x1p23F)));
    whole += to_float(whole > value);
    vint exact = ~(abs_float(value) < 0x1p23F) | (value == 0);
    return select_float(exact, value, whole);
#endif
}

// NaN gives `low`.
INLINE vint round_up_within(vfloat value, float low, float high) {
    return -to_int(floor_float(-clamp_float(value, low, high)));
}

// Halves round up. The values are below 65535.
INLINE vushort halve_rounded(vushort value) {
#ifdef X86
    return (vushort)X86(avg_epu16)((vbits)value, (vbits){0});
#else
    return (value + 1) >> 1;
#endif
}

// The high half of each 16-bit product.
INLINE vushort multiply_high(vushort a, vushort b) {
#ifdef X86
    return (vushort)X86(mulhi_epu16)((vbits)a, (vbits)b);
#else
    for (int i = 0; i < 2 * LANES; i++)
        a[i] = (uint16_t)((uint32_t)a[i] * b[i] >> 16);
    return a;
#endif
}

// Each signed 16-bit product over 32768, rounded. `b` is not negative, and `a` is within 14 bits.
INLINE vshort multiply_rounded(vshort a, vshort b) {
#if LANES > 4
    return (vshort)X86(mulhrs_epi16)((vbits)a, (vbits)b);
#elif defined(X86)
    return ((vshort)X86(mulhi_epi16)((vbits)(a * 4), (vbits)b) + 1) >> 1;
#else
    for (int i = 0; i < 2 * LANES; i++)
        a[i] = (int16_t)((a[i] * b[i] + 0x4000) >> 15);
    return a;
#endif
}

// Within each 16 bytes: the first four values of `a` and of `b`, or the last four, in turns.
INLINE vushort interleave_halves(vushort a, vushort b, bool last) {
#ifdef X86
    return (vushort)(last ? X86(unpackhi_epi16)((vbits)a, (vbits)b)
                          : X86(unpacklo_epi16)((vbits)a, (vbits)b));
#else
    return last ? __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
                : __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
#endif
}

// Within each 16 bytes: the first eight, or the last, each as the high byte of a 16-bit value.
INLINE vushort widen_bytes(vuint bytes, bool last) {
#ifdef X86
    return (vushort)(last ? X86(unpackhi_epi8)((vbits){0}, (vbits)bytes)
                          : X86(unpacklo_epi8)((vbits){0}, (vbits)bytes));
#else
    vushort wide;
    for (int i = 0; i < 8; i++)
        wide[i] = (uint16_t)(bytes[2 * last + i / 4] >> i % 4 * 8 << 8);
    return wide;
#endif
}

// The reverse, but from the low bytes. Values from 256 to 32767 give 255.
INLINE vuint narrow_bytes(vushort first, vushort last) {
#ifdef X86
    return (vuint)X86(packus_epi16)((vbits)first, (vbits)last);
#else
    vuint bytes = {0};
    for (int i = 0; i < 16; i++) {
        uint32_t value = i < 8 ? first[i] : last[i - 8];
        bytes[i / 4] |= (value < 255 ? value : 255) << i % 4 * 8;
    }
    return bytes;
#endif
}

// In each lane, low half times low half plus high half times high half.
INLINE vint multiply_pairs(vshort a, vshort b) {
#ifdef X86
    return (vint)X86(madd_epi16)((vbits)a, (vbits)b);
#else
    vint sum;
    EACH_LANE(lane) sum[lane] = a[2 * lane] * b[2 * lane] + a[2 * lane + 1] * b[2 * lane + 1];
    return sum;
#endif
}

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
#elif defined(KERNEL_avx2) || defined(KERNEL_avx512)
#define LANES 8
#else
#define LANES 4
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

INLINE vint splat_int(int32_t value) {
    return value + (vint){0};
}
INLINE vuint splat_uint(uint32_t value) {
    return value + (vuint){0};
}
INLINE vuint splat_pair(uint64_t value) {
    typedef uint64_t vpairs VECTOR;
    return (vuint)(value + (vpairs){0});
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

// Rounds to nearest, for magnitudes below 2^22.
INLINE vint round_to_int(vfloat value) {
    return (vint)((vuint)(value + 0x1.8p23F) - 0x4B400000);
}

// The reverse of mask_bits.
INLINE vint lanes_of_bits(uint32_t bits) {
    return ((int32_t)bits & 1 << lane_numbers()) != 0;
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

INLINE vfloat abs_float(vfloat value) {
    return (vfloat)((vint)value & INT32_MAX);
}

// Each instruction set has its own way to do these.

// Past the cache, without reading the line first. `to` is aligned to a vector.
INLINE void stream_float(float *to, vfloat value);
// Call before another thread reads what was streamed.
INLINE void finish_streaming(void);
// For a loop that waits on another thread.
INLINE void pause_processor(void);

// Rounds towards zero. Out of range the result depends on the processor: clamp first.
INLINE vint to_int(vfloat value);
INLINE vfloat floor_float(vfloat value);
INLINE vfloat sqrt_float(vfloat value);
// As with MIN and MAX, NaN in either gives `b`.
INLINE vfloat min_float(vfloat a, vfloat b);
INLINE vfloat max_float(vfloat a, vfloat b);
INLINE vint min_int(vint a, vint b);
INLINE vint max_int(vint a, vint b);
INLINE vuint min_bytes(vuint a, vuint b);

// A bit for each lane whose sign bit is set.
INLINE uint32_t mask_bits(vint mask);
INLINE bool any_lane(vint mask);
INLINE bool all_lanes(vint mask);
// The bits from `first` up, which may be any number.
INLINE vuint high_bits_from(vint first);

// Halves round up. The values are below 65535.
INLINE vushort halve_rounded(vushort value);
// Rounded to nearest, for values up to 255 * 255.
INLINE vushort divide_by_255(vushort value);
// A fraction, in the low 16 bits of each lane, of a whole that is below 65536.
INLINE vint take_fraction(vint fraction, vint whole);
// Each signed 16-bit product over 32768, rounded. `b` is not negative, and `a` is within 14 bits.
INLINE vshort multiply_rounded(vshort a, vshort b);
// In each lane, low half times low half plus high half times high half.
INLINE vint multiply_pairs(vshort a, vshort b);

// Within each 16 bytes: the first four values of `a` and of `b`, or the last four, in turns.
INLINE vushort interleave_halves(vushort a, vushort b, bool last);
// Within each 16 bytes: the high halves of the first two lanes, or of the last two, four times
// each.
INLINE vushort spread_high_halves(vuint value, bool last);
// Within each 16 bytes: the first eight, or the last, times `factors`, over 256.
INLINE vushort scale_bytes(vuint bytes, bool last, vushort factors);
// Back to bytes, in the same order. Values from 256 to 32767 give 255.
INLINE vuint narrow_bytes(vushort first, vushort last);

#if defined(__x86_64__)
#include "base/simd/x86.h"
#elif defined(__aarch64__)
#include "base/simd/neon.h"
#elif defined(__wasm_simd128__)
#include "base/simd/wasm.h"
#else
#error "the engine needs x86-64, ARM64 or WebAssembly with SIMD"
#endif

// NaN gives `low`.
INLINE vfloat clamp_float(vfloat value, float low, float high) {
    return min_float(max_float(value, splat_float(low)), splat_float(high));
}

// NaN gives `low`.
INLINE vint round_up_within(vfloat value, float low, float high) {
    return -to_int(floor_float(-clamp_float(value, low, high)));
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

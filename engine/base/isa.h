// Instruction sets. The Makefile compiles each file in a kernels/ folder once for each of them.
//
//   in a header:    KERNEL_DECLARE(void, fill, (Tile *tile));
//   in kernels/:    void KERNEL(fill)(Tile *tile) { ... }       (and other kernels call it so)
//   anywhere else:  KERNEL_FOR_CPU(fill)(tile);
#pragma once

#include "base/error.h"

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa; // the baseline has four lanes

extern Isa isa_in_use;

// Picks the named set ("sse2", "avx2", "avx512", "neon", "wasm"), or for NULL the best that the CPU
// has.
bool isa_select(const char *name, Error *error);

#ifdef __x86_64__
#define KERNEL_DECLARE(Result, name, parameters)                                                   \
    Result name##_baseline parameters;                                                             \
    Result name##_avx2 parameters;                                                                 \
    Result name##_avx512 parameters
#define KERNEL_FOR_CPU(name)                                                                       \
    (isa_in_use == ISA_AVX512 ? name##_avx512                                                      \
     : isa_in_use == ISA_AVX2 ? name##_avx2                                                        \
                              : name##_baseline)
#else
#define KERNEL_DECLARE(Result, name, parameters) Result name##_baseline parameters
#define KERNEL_FOR_CPU(name) name##_baseline
#endif

#if defined(KERNEL_avx512)
#define KERNEL(name) name##_avx512
#elif defined(KERNEL_avx2)
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_baseline
#endif

#include "base/isa.h"

#include <string.h>

Isa isa_in_use;

#ifdef __x86_64__
static const char *const names[] = {"sse2", "avx2", "avx512"};

static Isa best_supported(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return ISA_BASELINE;
    bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl");
    return wide ? ISA_AVX512 : ISA_AVX2;
}
#else
#ifdef __aarch64__
static const char *const names[] = {"neon"};
#else
static const char *const names[] = {"wasm"};
#endif

static Isa best_supported(void) {
    return ISA_BASELINE;
}
#endif

bool isa_select(const char *name, Error *error) {
    Isa best = best_supported();
    for (int isa = best; isa >= 0; isa--) {
        if (name && strcmp(name, names[isa]) != 0) continue;
        isa_in_use = isa;
        return true;
    }
    return fail(error, "this processor cannot run '%s': its best instruction set is %s", name,
                names[best]);
}

// One operation over a block. The cheap operations get a loop for each mixture of their operands'
// forms, so that the loop holds little besides the arithmetic.
#pragma once

#include "render/formula/kernels/formula_math.h"
#include "render/formula/kernels/sampling.h"

INLINE vfloat calculate(const Job *job, Operation operation, vfloat a, vfloat b, vfloat c) {
    const Program *program = job->program;
    switch (operation) {
    case OP_ABS: return abs_float(a);
    case OP_FLOOR: return floor_float(a);
    case OP_SQRT: return sqrt_float(a);
    case OP_EXP: return power_of_two(a * (float)M_LOG2E);
    case OP_LOG: return logarithm_of_two(a) * (float)M_LN2;
    case OP_SIN: return sine(a, 0);
    case OP_COS: return sine(a, 0.5F);
    case OP_CHANNEL: return channel_of((vuint)a, job->detail) * (1.0F / 255);
    case OP_ENTRY:
        return (vfloat)gather_uint((uint32_t *)program->entries + job->detail, to_int(a));
    case OP_FACTOR: return (vfloat)light_factors(a);
    case OP_ALPHA: return (vfloat)channel_from(a * 255, 24);
    case OP_FACTOR_OF_PRODUCT: return (vfloat)light_factors(a * b);
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_MODULO: return a - floor_float(a / b) * b;
    case OP_POWER: return power(a, b);
    case OP_MIN: return min_float(a, b);
    case OP_MAX: return max_float(a, b);
    case OP_STEP: return one_where(a <= b);
    case OP_EQUAL: return one_where(a == b);
    case OP_ATAN: return arc_tangent(a, b);
    case OP_CLAMP: return min_float(max_float(a, b), c);
    case OP_SELECT: return select_float(a > 0, b, c);
    case OP_NOISE: return noise(a, b, c);
    case OP_MULTIPLY_ADD: return c + a * b;
    case OP_MULTIPLY_SUBTRACT: return c - a * b;
    default: __builtin_unreachable(); // inputs are loaded, not calculated
    }
}

// The operands that an operation does not take are SINGLE, and the compiler drops them.
INLINE Form operand_form(const Job *job, Operation operation, int place, Slice slice) {
    return place < operand_count(operation) ? form_of(slice.variation, job->variation) : SINGLE;
}

INLINE void run_costly(const Job *job, Operation operation) {
    Reader a = reader(
        job->a, operand_count(operation) == 1 ? SERIES : form_of(job->a.variation, job->variation));
    Reader b = reader(job->b, operand_form(job, operation, 1, job->b));
    Reader c = reader(job->c, operand_form(job, operation, 2, job->c));
    for (ptrdiff_t i = 0; i < job->count; i++)
        job->result[i] = calculate(job, operation, fetch(a, i), fetch(b, i), fetch(c, i));
}

INLINE void run_groups(const Job *job, Operation operation, Form first, Form second, Form third) {
    Reader a = reader(job->a, first), b = reader(job->b, second), c = reader(job->c, third);
    ptrdiff_t group = 0;
    do {
#pragma GCC unroll GROUP_SIZE
        for (ptrdiff_t i = 0; i < GROUP_SIZE; i++)
            job->result[group + i] = calculate(job, operation, fetch(a, group + i),
                                               fetch(b, group + i), fetch(c, group + i));
    } while ((group += GROUP_SIZE) < job->count);
}

INLINE void pick_third(const Job *job, Operation operation, Form first,
                       Form second){WITH_FORM(third, operand_form(job, operation, 2, job->c),
                                              run_groups(job, operation, first, second, third))}

INLINE void pick_second(const Job *job, Operation operation,
                        Form first){WITH_FORM(second, operand_form(job, operation, 1, job->b),
                                              pick_third(job, operation, first, second))}

INLINE void run_cheap(const Job *job, Operation operation) {
    if (!(job->variation & DOWN)) {
        job->result[0] = calculate(job, operation, load_float(job->a.values),
                                   load_float(job->b.values), load_float(job->c.values));
    } else if (operand_count(operation) == 1) {
        run_groups(job, operation, SERIES, SINGLE, SINGLE);
    } else {
        WITH_FORM(first, form_of(job->a.variation, job->variation),
                  pick_second(job, operation, first))
    }
}

// clang-format off
#define CHEAP(operation) case operation: run_cheap(job, operation); break
#define COSTLY(operation) case operation: run_costly(job, operation); break
// clang-format on

INLINE void run_job(const Job *job, Operation operation) {
    switch (operation) {
        CHEAP(OP_ABS);
        CHEAP(OP_FLOOR);
        CHEAP(OP_CHANNEL);
        CHEAP(OP_FACTOR);
        CHEAP(OP_FACTOR_OF_PRODUCT);
        CHEAP(OP_ADD);
        CHEAP(OP_SUBTRACT);
        CHEAP(OP_MULTIPLY);
        CHEAP(OP_MIN);
        CHEAP(OP_MAX);
        CHEAP(OP_STEP);
        CHEAP(OP_CLAMP);
        CHEAP(OP_MULTIPLY_ADD);
        CHEAP(OP_MULTIPLY_SUBTRACT);
        CHEAP(OP_SQRT);
        CHEAP(OP_DIVIDE);
        COSTLY(OP_EXP);
        COSTLY(OP_LOG);
        COSTLY(OP_SIN);
        COSTLY(OP_COS);
        COSTLY(OP_ENTRY);
        COSTLY(OP_MODULO);
        COSTLY(OP_POWER);
        COSTLY(OP_EQUAL);
        COSTLY(OP_ATAN);
        COSTLY(OP_ALPHA);
        CHEAP(OP_SELECT);
        COSTLY(OP_NOISE);
    case OP_TEXEL:
    case OP_DEPTH:
    case OP_SHADOW: {
        Job copy = *job; // so that the job itself can stay in registers
        KERNEL(sample_block)(&copy, operation);
        break;
    }
    default: __builtin_unreachable();
    }
}

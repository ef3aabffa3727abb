/* The widest vector of floats that a kernel's instruction set has. For kernel sources only. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX2__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

/* Arrays of floats may be read as these, if they are aligned. */
typedef float floats __attribute__((vector_size(4 * LANES), may_alias));

/* What a comparison gives: all bits set in the lanes where it holds. */
typedef int32_t lane_mask __attribute__((vector_size(4 * LANES)));

static inline floats broadcast(float value)
{
    return value - (floats){0};
}

static inline floats keep_where(lane_mask mask, floats value)
{
    return (floats)(mask & (lane_mask)value);
}

static inline floats choose(lane_mask mask, floats yes, floats no)
{
    return (floats)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
}

static inline floats larger(floats a, floats b)
{
    return choose(a > b, a, b);
}

static inline floats smaller(floats a, floats b)
{
    return choose(a < b, a, b);
}

static inline floats square_root(floats value)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        value[lane] = sqrtf(value[lane]);
    }
    return value;
}

/* Bit l is set if lane l is not zero. */
static inline uint32_t nonzero_lanes(floats value)
{
#if defined(__AVX512F__)
    return _mm512_cmpneq_ps_mask(value, (floats){0});
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((floats)(value != 0));
#elif defined(__x86_64__)
    return (uint32_t)_mm_movemask_ps((floats)(value != 0));
#else
    const lane_mask bits = (value != 0) & (lane_mask){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

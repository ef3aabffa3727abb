/* Sums that vectorise, and come out the same at any vector width. For kernel sources only. */
#pragma once

#include "core/vector.h"

#include <stddef.h>
#include <string.h>

static inline floats load(const float *values)
{
    floats vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

static inline void store(float *values, floats vector)
{
    memcpy(values, &vector, sizeof vector);
}

/* Term i goes to partial sum i % PARTIALS. */
enum { PARTIALS = 16 };

typedef float quartet __attribute__((vector_size(16)));

typedef union {
    floats vectors[PARTIALS / LANES];
    quartet quartets[PARTIALS / 4];
} partial_sums;

static inline float total(partial_sums sums)
{
    const quartet *q = sums.quartets;
    const quartet four = (q[0] + q[2]) + (q[1] + q[3]);
    return (four[0] + four[2]) + (four[1] + four[3]);
}

static inline float sum_values(const float *a, size_t count)
{
    partial_sums sums = {0};
    size_t i = 0;
    while (i + PARTIALS <= count) {
        for (size_t v = 0; v < PARTIALS / LANES; v++, i += LANES) {
            sums.vectors[v] += load(a + i);
        }
    }
    float sum = total(sums);
    for (; i < count; i++) {
        sum += a[i];
    }
    return sum;
}

static inline float sum_products(const float *a, const float *b, size_t count)
{
    partial_sums sums = {0};
    size_t i = 0;
    while (i + PARTIALS <= count) {
        for (size_t v = 0; v < PARTIALS / LANES; v++, i += LANES) {
            sums.vectors[v] += load(a + i) * load(b + i);
        }
    }
    float sum = total(sums);
    for (; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

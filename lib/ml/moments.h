/* Standardising a feature, and comparing two. */
#pragma once

#include <math.h>
#include <stddef.h>

typedef struct {
    double mean;
    double deviation; /* 1 for a constant */
} moments;

static inline moments moments_of(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    const double mean = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
    }
    return (moments){mean, squares > 0 ? sqrt(squares / (double)count) : 1};
}

/* A wild value is held far enough below the largest float that a model's sums stay finite. */
static inline float standardise(moments of, float value)
{
    const double furthest = 1e15;
    const double score = (value - of.mean) / of.deviation;
    return (float)(fabs(score) > furthest ? copysign(furthest, score) : score);
}

/* Pearson's; 0 if either is constant. Sums are taken from the first sample, so that one pass loses
 * no precision to a large mean. */
static inline double correlation_of(const float *a, const float *b, size_t count)
{
    double sum_a = 0;
    double sum_b = 0;
    double squares_a = 0;
    double squares_b = 0;
    double products = 0;
    for (size_t i = 1; i < count; i++) {
        const double x = (double)a[i] - a[0];
        const double y = (double)b[i] - b[0];
        sum_a += x;
        sum_b += y;
        squares_a += x * x;
        squares_b += y * y;
        products += x * y;
    }
    const double n = (double)count;
    const double spreads = (n * squares_a - sum_a * sum_a) * (n * squares_b - sum_b * sum_b);
    return spreads > 0 ? (n * products - sum_a * sum_b) / sqrt(spreads) : 0;
}

/* Standardising a feature. */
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

static inline float standardise(moments of, float value)
{
    return (float)((value - of.mean) / of.deviation);
}

/* Ways of choosing one of `count` > 0 actions, by its place in a list. */
#pragma once

#include "core/random.h"

#include <math.h>
#include <string.h>

/* e^x for x <= 0, to 1 part in 10^4, and never quite 0. Unlike the C library's it vectorises, and
 * has the same bits everywhere. */
static inline float fast_exp(float x)
{
    const float power = (x > -80 ? x : -80) * 1.44269504F + 127;
    const int32_t whole = (int32_t)power;
    const float part = power - (float)whole;
    const int32_t bits = whole << 23;
    float scale = 0;
    memcpy(&scale, &bits, sizeof scale);
    return scale * (1 + part * (0.69583356F + part * (0.22606716F + part * 0.07802452F)));
}

static inline float largest_of(const float *values, size_t count)
{
    float largest = values[0];
    for (size_t i = 1; i < count; i++) {
        largest = values[i] > largest ? values[i] : largest;
    }
    return largest;
}

/* Fills weights[i] with e^(scale * scores[i]), up to a common factor. They may be the same array.
 */
static inline void softmax_weights(const float *scores, size_t count, float scale, float *weights)
{
    const float largest = largest_of(scores, count);
    for (size_t i = 0; i < count; i++) {
        weights[i] = fast_exp(scale * (scores[i] - largest));
    }
}

/* In proportion to the weights, of which at least one is above 0. */
static inline size_t choose_by_weight(rng *random, const float *weights, size_t count)
{
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
    }
    /* Summing again in the same order ends at the same total, so a weight of 0 is never chosen. */
    const double mark = rng_uniform(random) * total;
    float sum = 0;
    size_t chosen = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        sum += weights[i];
        chosen += sum <= mark;
    }
    return chosen;
}

/* The highest score, with ties broken at random. */
static inline size_t choose_highest(rng *random, const float *scores, size_t count)
{
    const float largest = largest_of(scores, count);
    size_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        ties += scores[i] == largest;
    }
    size_t chosen = 0;
    for (size_t skip = rng_below(random, ties); scores[chosen] != largest || skip-- > 0;) {
        chosen++;
    }
    return chosen;
}

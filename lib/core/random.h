/* Random streams. A stream is named by a seed and an index, so a task draws the same numbers on
 * whichever thread it runs. The generator is SplitMix64 (Steele, Lea and Flood 2014): its one word
 * of state makes a new stream as cheap as a draw. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} rng;

/* A one-to-one scrambling in which every input bit affects every output bit. */
static inline uint64_t mix_bits(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

static inline uint64_t rng_next(rng *random)
{
    random->state += 0x9e3779b97f4a7c15;
    return mix_bits(random->state);
}

/* A seed for a part of a job, which that part can split again. */
static inline uint64_t rng_split(uint64_t seed, uint64_t index)
{
    rng parent = {seed};
    return mix_bits(rng_next(&parent) + index);
}

static inline rng rng_stream(uint64_t seed, uint64_t index)
{
    return (rng){rng_split(seed, index)};
}

/* Uniform on [0, 1). */
static inline double rng_uniform(rng *random)
{
    return (double)(int64_t)(rng_next(random) >> 11) * 0x1p-53;
}

/* Uniform on 0 .. bound - 1, with a bias below bound / 2^64. */
static inline size_t rng_below(rng *random, size_t bound)
{
    __extension__ typedef unsigned __int128 wide;
    return (size_t)((wide)rng_next(random) * bound >> 64);
}

static inline bool rng_chance(rng *random, double probability)
{
    return rng_uniform(random) < probability;
}

double rng_normal(rng *random);

/* The successes in `trials` tries. Exact unless both outcomes are expected 32 times or more, where
 * it is a rounded normal of the same mean and variance. */
uint64_t rng_binomial(rng *random, uint64_t trials, double probability);

void rng_shuffle(rng *random, uint32_t *items, size_t count);

#include "core/random.h"

#include <math.h>

/* Marsaglia's polar method. */
double rng_normal(rng *random)
{
    for (;;) {
        const double x = 2 * rng_uniform(random) - 1;
        const double y = 2 * rng_uniform(random) - 1;
        const double square = x * x + y * y;
        if (square > 0 && square < 1) {
            return x * sqrt(-2 * log(square) / square);
        }
    }
}

static double whole_power(double base, uint64_t exponent)
{
    double power = 1;
    for (; exponent > 0; exponent >>= 1) {
        power *= exponent & 1 ? base : 1;
        base *= base;
    }
    return power;
}

/* Walks up the distribution function, so it costs about as many steps as it returns. */
static uint64_t binomial_by_inversion(rng *random, uint64_t trials, double probability)
{
    const double odds = probability / (1 - probability);
    double mass = whole_power(1 - probability, trials);
    double left = rng_uniform(random);
    uint64_t successes = 0;
    while (left >= mass && mass > 0 && successes < trials) {
        left -= mass;
        mass *= odds * (double)(trials - successes) / (double)(successes + 1);
        successes++;
    }
    return successes;
}

uint64_t rng_binomial(rng *random, uint64_t trials, double probability)
{
    const double rarer = probability > 0.5 ? 1 - probability : probability;
    const double mean = (double)trials * rarer;
    uint64_t count = 0;
    if (mean < 32) {
        count = binomial_by_inversion(random, trials, rarer);
    } else {
        const double draw = round(mean + sqrt(mean * (1 - rarer)) * rng_normal(random));
        count = (uint64_t)fmin(fmax(draw, 0), (double)trials);
    }
    return probability > 0.5 ? trials - count : count;
}

void rng_shuffle(rng *random, uint32_t *items, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        const size_t pick = rng_below(random, left);
        const uint32_t item = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = item;
    }
}

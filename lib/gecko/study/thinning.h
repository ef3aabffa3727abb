/* Drawing how many of a count's reads a sample keeps. It is binomial, and tabulated for small
 * counts, since it is done for nearly every number in a matrix. */
#pragma once

#include "core/random.h"

#include <string.h>

enum { THINNING_STEP = 16 }; /* the reads that one look-up decides */

typedef struct {
    double kept;
    float most_at_once; /* the highest count that one look-up decides; 0 if there is no table */
    /* For 1 to THINNING_STEP reads: the chances, in 32,767ths, that more than 0, 1, ... stay. */
    int16_t tails[THINNING_STEP][THINNING_STEP];
} thinning;

void thinning_init(thinning *self, double kept);

/* An estimated count's fraction is thinned as one more, lighter read. */
float thinning_draw_any(const thinning *self, rng random, float count);

/* Counts the tails above `uniform`. As a plain loop, GCC 12 vectorises this wrongly. */
static inline int64_t thinning_look_up(const int16_t tails[THINNING_STEP], int16_t uniform)
{
    typedef int16_t shorts __attribute__((vector_size(THINNING_STEP)));
    shorts halves[2];
    memcpy(halves, tails, sizeof halves);
    const shorts above = -((halves[0] > uniform) + (halves[1] > uniform));
    uint64_t words[2];
    memcpy(words, &above, sizeof words);
    return (int64_t)((words[0] + words[1]) * 0x0001000100010001 >> 48);
}

/* The same draw, with the commonest case inline. The count is above 0. */
static inline float thinning_draw(const thinning *self, rng random, float count)
{
    if (count <= self->most_at_once && count == (float)(int)count) {
        return (float)thinning_look_up(self->tails[(int)count - 1],
                                       (int16_t)(rng_next(&random) & INT16_MAX));
    }
    return thinning_draw_any(self, random, count);
}

#include "gecko/study/thinning.h"

#include "core/memory.h"

#include <math.h>

enum {
    LOOK_UPS_PER_WORD = 4,
    MOST_TABULATED = 256 /* above this, one draw from the whole distribution is faster */
};

/* Below this share, rounding the chances would bias the counts. */
static const double least_tabulated_share = 0.01;

void thinning_init(thinning *self, double kept)
{
    self->kept = kept;
    self->most_at_once = kept < least_tabulated_share ? 0 : THINNING_STEP;
    double tails[THINNING_STEP] = {0};
    for (size_t reads = 0; reads < THINNING_STEP; reads++) {
        for (size_t j = THINNING_STEP; j-- > 0;) {
            tails[j] += kept * ((j > 0 ? tails[j - 1] : 1) - tails[j]);
            self->tails[reads][j] = (int16_t)lround(tails[j] * INT16_MAX);
        }
    }
}

static int64_t thin_reads(const thinning *self, rng *random, int64_t reads)
{
    if (reads > MOST_TABULATED || self->most_at_once == 0) {
        return (int64_t)rng_binomial(random, (uint64_t)reads, self->kept);
    }
    int64_t staying = 0;
    uint64_t bits = 0;
    for (size_t step = 0; reads > 0; step++, reads -= THINNING_STEP) {
        bits = step % LOOK_UPS_PER_WORD == 0 ? rng_next(random) : bits >> 16;
        staying += thinning_look_up(self->tails[MIN(reads, THINNING_STEP) - 1],
                                    (int16_t)(bits & INT16_MAX));
    }
    return staying;
}

float thinning_draw_any(const thinning *self, rng random, float count)
{
    if (count > 0x1p53F) {
        return (float)(count * self->kept);
    }
    const int64_t whole = (int64_t)count;
    const float fraction = count - (float)whole;
    const float thinned = (float)thin_reads(self, &random, whole);
    return fraction > 0 && rng_chance(&random, self->kept) ? thinned + fraction : thinned;
}

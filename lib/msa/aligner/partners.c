#include "msa/aligner/partners.h"

#include <math.h>

/* Kin are sought among no more than these, which keeps the whole run linear in the rows. */
enum { MOST_CANDIDATES = 2048 };

static bool is_listed(const uint32_t *rows, size_t count, size_t row)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i] == row) {
            return true;
        }
    }
    return false;
}

size_t choose_partners(const partner_pool *pool, size_t row, size_t wanted, rng random,
                       partner *partners)
{
    const size_t others = pool->count - pool->work->rows[row].placed;
    const size_t count = MIN(others, wanted);
    uint32_t rows[MOST_PARTNERS];
    const size_t kin =
        find_nearest(pool->sketches, row, pool->rows, MIN(pool->count, MOST_CANDIDATES),
                     MIN((count + 3) / 4, MOST_NEAREST), rows);
    for (size_t chosen = kin; chosen < count;) {
        rows[chosen] = pool->rows[rng_below(&random, pool->count)];
        chosen += rows[chosen] != row && !is_listed(rows, chosen, rows[chosen]);
    }
    /* One of the sample stands for many rows, but kin are surer, so it gets only the root. */
    const float sample_say = sqrtf((float)(others - kin) / (float)MAX(count - kin, 1));
    const float total = (float)kin + sample_say * (float)(count - kin);
    for (size_t p = 0; p < count; p++) {
        partners[p] = (partner){&pool->work->rows[rows[p]], (p < kin ? 1 : sample_say) / total};
    }
    return count;
}

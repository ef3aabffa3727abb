#include "msa/aligner/partners.h"

#include <math.h>

/* Partners are sought among no more than these, which keeps the whole run linear in the rows. */
enum { MOST_CANDIDATES = 2048 };

/* A sketch cannot tell that a fragment lies within a far longer row, so the first row placed, which
 * is among the longest, is tried too. */
bioopt_status find_rough_place(const partner_pool *pool, size_t row)
{
    draft_row *rows = pool->work->rows;
    uint32_t nearest = pool->rows[0];
    find_nearest(pool->sketches, row, pool->rows, MIN(pool->count, MOST_CANDIDATES), 1, &nearest);
    const draft_row *guides[] = {&rows[nearest], &rows[pool->rows[0]]};
    return guess_columns(&rows[row], guides, nearest == pool->rows[0] ? 1 : 2);
}

static size_t list_candidates(const partner_pool *pool, size_t row, const uint32_t *near,
                              rng *random, uint32_t *candidates)
{
    const uint32_t last = near[pool->work->rows[row].length - 1];
    const size_t stride = 1 + pool->count / MOST_CANDIDATES;
    size_t count = 0;
    for (size_t i = rng_below(random, stride); i < pool->count; i += stride) {
        const draft_row *other = &pool->work->rows[pool->rows[i]];
        candidates[count] = pool->rows[i];
        count += pool->rows[i] != row && other->columns[0] <= last &&
                 other->columns[other->length - 1] >= near[0];
    }
    return count;
}

static bool is_listed(const uint32_t *rows, size_t count, size_t row)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i] == row) {
            return true;
        }
    }
    return false;
}

size_t choose_partners(const partner_pool *pool, size_t row, const uint32_t *near, size_t wanted,
                       rng random, partner *partners)
{
    uint32_t candidates[MOST_CANDIDATES] = {0};
    const size_t others = list_candidates(pool, row, near, &random, candidates);
    const size_t count = MIN(others, wanted);
    uint32_t rows[MOST_PARTNERS];
    const size_t kin = find_nearest(pool->sketches, row, candidates, others,
                                    MIN((count + 3) / 4, MOST_NEAREST), rows);
    for (size_t chosen = kin; chosen < count;) {
        rows[chosen] = candidates[rng_below(&random, others)];
        chosen += !is_listed(rows, chosen, rows[chosen]);
    }
    /* One of the sample stands for many rows, but kin are surer, so it gets only the root. */
    const float sample_say = sqrtf((float)(others - kin) / (float)MAX(count - kin, 1));
    const float total = (float)kin + sample_say * (float)(count - kin);
    for (size_t p = 0; p < count; p++) {
        partners[p] = (partner){&pool->work->rows[rows[p]], (p < kin ? 1 : sample_say) / total};
    }
    return count;
}

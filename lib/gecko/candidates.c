/* A new feature is drawn so that every order of magnitude of rank is equally likely. That is a soft
 * screen. It would still miss a feature that helps only beside another, such as one that cancels
 * the other's noise; but such a pair is correlated, so some draws take a member's partner. */
#include "gecko/candidates.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "gecko/ranking.h"
#include "ml/moments.h"

#include <string.h>

enum {
    RANK_OFFSET = 10, /* the first ten ranks count about equally */
    DEFAULT_CELLS = 8000000,
    LEAST_DEFAULT_COUNT = 20000,
    MOST_SKETCHES = 32768, /* bounds the cost of finding a partner */
    ROWS_PER_TASK = 1024,
    DRAW_ATTEMPTS = 16
};

static void fill_row(const candidate_pool *pool, size_t rank)
{
    const size_t samples = pool->train->set.samples;
    float *values = pool->values + rank * samples;
    training_values(pool->train, pool->rows[rank], values);
    if (pool->config->scaling == SCALING_STANDARD) {
        const moments of = moments_of(values, samples);
        for (size_t i = 0; i < samples; i++) {
            values[i] = standardise(of, values[i]);
        }
    }
}

static bioopt_status fill_rows(void *context, size_t task, size_t worker)
{
    (void)worker;
    const candidate_pool *pool = context;
    const size_t end = MIN((task + 1) * ROWS_PER_TASK, pool->count);
    for (size_t rank = task * ROWS_PER_TASK; rank < end; rank++) {
        fill_row(pool, rank);
    }
    return BIOOPT_OK;
}

static bioopt_status drop_redundant(candidate_pool *pool)
{
    const size_t samples = pool->train->set.samples;
    TRY(redundancy_init(&pool->ranked, pool->train, pool->rows, pool->count, pool->values,
                        pool->config));
    size_t count = 0;
    for (size_t place = 0; place < pool->count; place++) {
        if (pool->ranked.leaders[place] == place) {
            memmove(pool->values + count * samples, pool->values + place * samples,
                    samples * sizeof *pool->values);
            pool->rows[count++] = pool->rows[place];
        }
    }
    pool->count = count;
    return BIOOPT_OK;
}

static bioopt_status prepare_draws(candidate_pool *pool)
{
    const size_t samples = pool->train->set.samples;
    const size_t sketched = pool->config->partner_rate > 0 ? MIN(pool->count, MOST_SKETCHES) : 0;
    pool->rank_range = log1p((double)pool->count / RANK_OFFSET);
    TRY(ALLOC(pool->rank_costs, pool->count));
    for (size_t rank = 0; rank < pool->count; rank++) {
        pool->rank_costs[rank] = (float)log((double)(RANK_OFFSET + rank));
    }
    TRY(sketches_init(&pool->sketches, sketched, samples));
    for (size_t rank = 0; rank < sketched; rank++) {
        sketches_set(&pool->sketches, rank, pool->values + rank * samples);
    }
    return ALLOC(pool->partners, sketched);
}

bioopt_status candidates_init(candidate_pool *pool, const training *train,
                              const gecko_config *config)
{
    pool->train = train;
    pool->config = config;
    const size_t by_default = MAX(DEFAULT_CELLS / train->set.samples, LEAST_DEFAULT_COUNT);
    const size_t wanted = config->candidates > 0 ? (size_t)config->candidates : by_default;
    const size_t most = MIN(wanted, train->data->rows.count);
    size_t useful = 0;
    TRY(ALLOC(pool->rows, most));
    TRY(rank_features(train, config->threads, most, pool->rows, &useful));
    pool->count = MAX(useful, (size_t)config->size);
    TRY(ALLOC(pool->values, pool->count * train->set.samples));
    const size_t tasks = (pool->count + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    TRY(parallel_for(config->threads, tasks, fill_rows, pool));
    if (train->data->sequences.k > 0) {
        TRY(drop_redundant(pool));
    }
    return prepare_draws(pool);
}

void candidates_clear(candidate_pool *pool)
{
    redundancy_clear(&pool->ranked);
    memory_free(pool->rows);
    memory_free(pool->values);
    memory_free(pool->rank_costs);
    sketches_clear(&pool->sketches);
    memory_free(pool->partners);
    *pool = (candidate_pool){0};
}

static uint32_t partner_of(candidate_pool *pool, uint32_t rank)
{
    if (pool->partners[rank] == 0) {
        pool->partners[rank] = 1 + (uint32_t)sketches_most_correlated(&pool->sketches, rank);
    }
    return pool->partners[rank] - 1;
}

static uint32_t draw_any(candidate_pool *pool, rng *random, const uint32_t *members, size_t count)
{
    if (count > 0 && rng_chance(random, pool->config->partner_rate)) {
        const uint32_t member = members[rng_below(random, count)];
        if (member < pool->sketches.count) {
            return partner_of(pool, member);
        }
    }
    if (pool->config->draws == DRAWS_UNIFORM) {
        return (uint32_t)rng_below(random, pool->count);
    }
    const double rank = RANK_OFFSET * (exp(rng_uniform(random) * pool->rank_range) - 1);
    return (uint32_t)MIN((size_t)rank, pool->count - 1);
}

uint32_t candidates_draw(candidate_pool *pool, rng *random, const uint32_t *members, size_t count)
{
    uint32_t feature = draw_any(pool, random, members, count);
    /* In a nearly exhausted pool, luck could take long: then walk on to the next free feature. */
    for (size_t attempt = 1; has_member(members, count, feature); attempt++) {
        feature = attempt < DRAW_ATTEMPTS ? draw_any(pool, random, members, count)
                                          : (uint32_t)((feature + 1) % pool->count);
    }
    return feature;
}

/* A new feature is drawn so that every order of magnitude of rank is equally likely. That is a soft
 * screen. It would still miss a feature that helps only beside another, such as one that cancels
 * the other's noise; but such a pair is correlated, so some draws take a member's partner. */
#include "gecko/features/candidates.h"

#include "core/memory.h"
#include "gecko/features/reranking.h"
#include "gecko/study/rows.h"
#include "ml/moments.h"

#include <string.h>

enum {
    RANK_OFFSET = 10, /* the first ten ranks count about equally */
    DRAW_ATTEMPTS = 16
};

double candidates_emphasis(const candidate_pool *pool, double deviation)
{
    return pool->config->scaling == SCALING_STANDARD
               ? deviation / (deviation + MIN(deviation, pool->median_spread))
               : 1;
}

typedef struct {
    const candidate_pool *pool;
    training_scratch *scratch;
} filler;

static bioopt_status fill_row(void *context, size_t rank, const sparse_row *row, size_t worker)
{
    const filler *self = context;
    const candidate_pool *pool = self->pool;
    const size_t samples = pool->train->set.samples;
    float *values = pool->values + rank * samples;
    training_read(pool->train, row, &(training_scratch){self->scratch[worker].cells, values});
    if (pool->config->scaling == SCALING_STANDARD) {
        moments of = moments_of(values, samples);
        of.deviation /= candidates_emphasis(pool, of.deviation);
        for (size_t i = 0; i < samples; i++) {
            values[i] = standardise(of, values[i]);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status fill_values(candidate_pool *pool, const bioopt_run *run)
{
    const training *train = pool->train;
    TRY(ALLOC(pool->values, pool->count * train->set.samples));
    filler self = {.pool = pool};
    bioopt_status status = training_scratch_create(train, &self.scratch);
    if (status == BIOOPT_OK) {
        const row_list list = {.count = pool->count, .rows = pool->rows};
        status = rows_visit(train->data, list, run, fill_row, &self);
    }
    training_scratch_destroy(train, self.scratch);
    return status;
}

/* The best `most` of those that are not redundant. */
static bioopt_status choose_rows(candidate_pool *pool, const ranking *ranked, size_t most)
{
    const uint32_t *leaders = pool->ranked.leaders;
    TRY(ALLOC(pool->rows, most));
    for (size_t place = 0; place < ranked->count && pool->count < most; place++) {
        if (!leaders || leaders[place] == place) {
            pool->rows[pool->count++] = ranked->rows[place];
        }
    }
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

static bioopt_status fill_pool(candidate_pool *pool, const ranking *ranked, pool_demand demand,
                               const bioopt_run *run)
{
    const training *train = pool->train;
    const pool_size size = budget_pool_size(train, pool->config, demand.least, ranked->count);
    TRY(budget_check(&train, 1, pool->config, demand, ranked->count));
    if (absorbing_applies(train->data, pool->config)) {
        TRY(redundancy_init(&pool->ranked, train, ranked, pool->config, demand.least, run));
    }
    TRY(choose_rows(pool, ranked, size.held));
    if (pool->config->draws == DRAWS_RANKED) {
        TRY(rerank_best(train, pool->median_spread, run, pool->rows, pool->count));
    }
    TRY(fill_values(pool, run));
    return prepare_draws(pool);
}

bioopt_status candidates_init(candidate_pool *pool, const training *train, const ranking *ranked,
                              const gecko_config *config, pool_demand demand, const bioopt_run *run)
{
    pool->train = train;
    pool->config = config;
    pool->median_spread = ranked->median_spread;
    const bioopt_status status =
        pass_cancelled(run) ? BIOOPT_OK : fill_pool(pool, ranked, demand, run);
    if (pass_cancelled(run)) {
        candidates_clear(pool);
    }
    return status;
}

bioopt_status candidates_subset(candidate_pool *pool, const candidate_pool *whole,
                                const uint32_t *ranks, size_t count)
{
    const size_t samples = whole->train->set.samples;
    *pool = (candidate_pool){whole->train, whole->config, whole->whole ? whole->whole : whole,
                             .median_spread = whole->median_spread, .count = count};
    TRY(ALLOC(pool->rows, count));
    TRY(ALLOC(pool->values, count * samples));
    TRY(ALLOC(pool->rank_costs, count));
    for (size_t i = 0; i < count; i++) {
        pool->rows[i] = whole->rows[ranks[i]];
        pool->rank_costs[i] = whole->rank_costs[ranks[i]];
        memcpy(pool->values + i * samples, whole->values + ranks[i] * samples,
               samples * sizeof *pool->values);
    }
    return BIOOPT_OK;
}

void candidates_clear(candidate_pool *pool)
{
    redundancy_clear(&pool->ranked);
    memory_free(pool->rows);
    memory_free(pool->values);
    memory_free(pool->rank_costs);
    sketches_clear(&pool->sketches);
    memory_free((void *)pool->partners);
    *pool = (candidate_pool){0};
}

/* Threads that look for the same partner at once find the same one. */
static uint32_t partner_of(const candidate_pool *pool, uint32_t rank)
{
    uint32_t known = atomic_load_explicit(&pool->partners[rank], memory_order_relaxed);
    if (known == 0) {
        known = 1 + (uint32_t)sketches_most_correlated(&pool->sketches, rank);
        atomic_store_explicit(&pool->partners[rank], known, memory_order_relaxed);
    }
    return known - 1;
}

static uint32_t draw_any(const candidate_pool *pool, rng *random, const uint32_t *members,
                         size_t count)
{
    if (count > 0 && rng_chance(random, pool->config->partner_rate)) {
        const uint32_t member = members[rng_below(random, count)];
        if (member < pool->sketches.count) {
            return partner_of(pool, member);
        }
    }
    if (pool->whole || pool->config->draws == DRAWS_UNIFORM) {
        return (uint32_t)rng_below(random, pool->count);
    }
    const double rank = RANK_OFFSET * (exp(rng_uniform(random) * pool->rank_range) - 1);
    return (uint32_t)MIN((size_t)rank, pool->count - 1);
}

uint32_t candidates_draw(const candidate_pool *pool, rng *random, const uint32_t *members,
                         size_t count)
{
    uint32_t feature = draw_any(pool, random, members, count);
    /* In a nearly exhausted pool, luck could take long: then walk on to the next free feature. */
    for (size_t attempt = 1; has_member(members, count, feature); attempt++) {
        feature = attempt < DRAW_ATTEMPTS ? draw_any(pool, random, members, count)
                                          : (uint32_t)((feature + 1) % pool->count);
    }
    return feature;
}

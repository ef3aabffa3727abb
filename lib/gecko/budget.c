/* Of option memory, a quarter is left to a k-mer matrix, or a table's own size to it, and a little
 * to the program. The rest holds the live pools, and the working space for making one more. */
#include "gecko/budget.h"

#include "core/memory.h"
#include "gecko/features/candidates.h"

enum {
    MEBIBYTE = 1 << 20,
    PROGRAM_BYTES = 16 * MEBIBYTE,
    THREAD_BYTES = MEBIBYTE / 2, /* for blocks from disk, and for discretising */

    /* The default pool is at most about 32 MiB, however many samples there are. */
    DEFAULT_CELLS = 6000000,
    LEAST_DEFAULT = 2000,
    /* Most k-mers are absorbed, which takes a byte for each sample, so more of them are ranked. */
    ABSORBED_DEPTH = 6,
    MOST_RANKED = 1 << 17,

    HELD_BYTES = 8,     /* a candidate's row and cost */
    RANKED_BYTES = 12,  /* its leader, and its row here and in the ranking */
    WORKING_BYTES = 96, /* for sorting it, and for its place in the graph */
    SAMPLE_BYTES = 1200 /* a training's tables */
};

pool_size budget_pool_size(const training *train, const gecko_config *config, size_t least,
                           size_t rows)
{
    if (config->candidates > 0) {
        const size_t count = MIN(MAX((size_t)config->candidates, least), rows);
        return (pool_size){count, count};
    }
    /* A feature without a sketch is never drawn as a partner, and hardly ever by its rank. */
    const size_t held = MIN(MAX(DEFAULT_CELLS / train->set.samples, LEAST_DEFAULT), MOST_SKETCHES);
    const bool absorbs = absorbing_applies(train->data, config);
    const size_t ranked = MIN(absorbs ? MIN(ABSORBED_DEPTH * held, MOST_RANKED) : held, rows);
    return (pool_size){ranked, MIN(held, ranked)};
}

static size_t pool_bytes(const training *train, pool_size size)
{
    const size_t samples = train->set.samples;
    const size_t sketch = sizeof(int16_t) * MIN(samples + 1, SKETCH_WIDEST);
    return size.held * (samples * sizeof(float) + HELD_BYTES) + size.ranked * RANKED_BYTES +
           MIN(size.held, MOST_SKETCHES) * sketch + samples * SAMPLE_BYTES;
}

static size_t working_bytes(const training *train, pool_size size)
{
    const size_t profile = train->data->sequences.k > 0 ? train->set.samples : 0;
    return size.ranked * (WORKING_BYTES + MAX(profile, 2 * sizeof(uint64_t) * train->set.classes));
}

/* The least value of option memory for these pools, and `other` bytes. */
static size_t memory_needed(const training *train, pool_demand demand, pool_size size, size_t other)
{
    const cohort *data = train->data;
    const size_t own = PROGRAM_BYTES + data->threads * THREAD_BYTES +
                       demand.live * pool_bytes(train, size) +
                       MAX(working_bytes(train, size), other);
    return data->kmers.k > 0 ? own + own / 3 : own + data->rows * data->samples * sizeof(float);
}

/* The largest value of option candidates that fits, or 0. */
static size_t candidates_that_fit(const training *train, const gecko_config *config,
                                  pool_demand demand)
{
    size_t low = 0;
    for (size_t high = train->data->rows + 1; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (memory_needed(train, demand, (pool_size){middle, middle}, 0) <=
            config->allowed.memory) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

bioopt_status budget_check(const training *const *trainings, size_t count,
                           const gecko_config *config, pool_demand demand, size_t rows)
{
    size_t needed = 0;
    size_t fitting = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const pool_size size = budget_pool_size(trainings[i], config, demand.least, rows);
        const size_t own_need = memory_needed(trainings[i], demand, size, 0);
        const size_t own_fit = candidates_that_fit(trainings[i], config, demand);
        needed = MAX(needed, own_need);
        fitting = MIN(fitting, own_fit);
    }
    if (needed <= config->allowed.memory) {
        return BIOOPT_OK;
    }
    const size_t mebibytes = needed / MEBIBYTE + 1;
    return fitting < demand.least
               ? FAIL(BIOOPT_ERROR_LIMIT,
                      "the candidates do not fit in memory: raise option memory to %zuM", mebibytes)
               : FAIL(BIOOPT_ERROR_LIMIT,
                      "the candidates do not fit in memory: raise option memory to %zuM, "
                      "or set option candidates to %zu",
                      mebibytes, fitting);
}

static size_t needed_for_sifting(const training *train, const gecko_config *config,
                                 pool_demand demand, sifting_state state, double growth)
{
    const size_t survivors = (size_t)((double)state.survivors * growth);
    return memory_needed(train, demand, budget_pool_size(train, config, demand.least, survivors),
                         (size_t)((double)state.bytes * growth));
}

bioopt_status budget_check_sifting(const training *train, const gecko_config *config,
                                   pool_demand demand, sifting_state state)
{
    if (needed_for_sifting(train, config, demand, state, 1) <= config->allowed.memory) {
        return BIOOPT_OK;
    }
    const double growth = (double)train->data->rows / (double)state.rows;
    return FAIL(BIOOPT_ERROR_LIMIT,
                "the paper's filters keep %zu of the first %zu k-mers, which do not fit in memory: "
                "raise option memory to about %zuM, or raise option min_count",
                state.survivors, state.rows,
                needed_for_sifting(train, config, demand, state, growth) / MEBIBYTE + 1);
}

size_t budget_spare(const training *train, const gecko_config *config, pool_demand demand,
                    pool_size size)
{
    const size_t needed = MIN(memory_needed(train, demand, size, 0), config->allowed.memory);
    return working_bytes(train, size) + (config->allowed.memory - needed) / 4 * 3;
}

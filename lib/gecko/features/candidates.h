/* The features that one search chooses from. The search knows a feature only by its rank here. */
#pragma once

#include "gecko/features/redundancy.h"
#include "ml/correlation.h"

#include <stdatomic.h>

enum { MOST_SKETCHES = 32768 }; /* bounds the cost of finding a partner */

/* A zeroed one is empty. */
typedef struct candidate_pool candidate_pool;
struct candidate_pool {
    const training *train;
    const gecko_config *config;
    const candidate_pool *whole; /* of which this is a subset, or NULL */
    redundancy ranked;           /* empty in a subset, and unless k-mers are absorbed */
    float median_spread;         /* of the ranking */
    size_t count;
    uint32_t *rows;    /* in the cohort */
    float *values;     /* a row of training samples for each, as the SVM takes them */
    float *rank_costs; /* ln(10 + rank), where the rank is that in the whole pool */
    double rank_range; /* ln(1 + count / 10) */

    sketch_set sketches;        /* of the best-ranked features, for partner draws */
    _Atomic uint32_t *partners; /* a rank plus 1, once it has been looked for */
};

/* `train` and `config` are borrowed, and `ranked` is copied. If `run`, which may be NULL, is
 * cancelled, the pool may stay empty. */
CHECKED bioopt_status candidates_init(candidate_pool *pool, const training *train,
                                      const ranking *ranked, const gecko_config *config,
                                      pool_demand demand, const bioopt_run *run);

/* The features with these distinct ranks in `whole`, which is borrowed. They are drawn uniformly.
 */
CHECKED bioopt_status candidates_subset(candidate_pool *pool, const candidate_pool *whole,
                                        const uint32_t *ranks, size_t count);
void candidates_clear(candidate_pool *pool);

/* What a standardised feature is multiplied by for the SVM: from a half to 1. Standardising alone
 * would make a slight change, which is more often noise, look as large as a great one. */
double candidates_emphasis(const candidate_pool *pool, double deviation);

/* A random feature that is not among `members`. Threads may draw from one pool at once. */
uint32_t candidates_draw(const candidate_pool *pool, rng *random, const uint32_t *members,
                         size_t count);

static inline bool has_member(const uint32_t *members, size_t count, uint32_t feature)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= members[i] == feature;
    }
    return found;
}

/* The features that one search chooses from. The search knows a feature only by its rank here. */
#pragma once

#include "gecko/redundancy.h"
#include "gecko/training.h"
#include "ml/correlation.h"

/* A zeroed one is empty. */
typedef struct {
    const training *train;
    const gecko_config *config;
    redundancy ranked; /* empty unless the features are k-mers */
    size_t count;
    uint32_t *rows;    /* in the cohort */
    float *values;     /* a row of training samples for each, as the SVM takes them */
    float *rank_costs; /* ln(10 + rank) */
    double rank_range; /* ln(1 + count / 10) */

    sketch_set sketches; /* of the best-ranked features, for partner draws */
    uint32_t *partners;  /* a rank plus 1, once it has been looked for */
} candidate_pool;

/* `train` and `config` are borrowed. */
CHECKED bioopt_status candidates_init(candidate_pool *pool, const training *train,
                                      const gecko_config *config);
void candidates_clear(candidate_pool *pool);

/* A random feature that is not among `members`. */
uint32_t candidates_draw(candidate_pool *pool, rng *random, const uint32_t *members, size_t count);

static inline bool has_member(const uint32_t *members, size_t count, uint32_t feature)
{
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= members[i] == feature;
    }
    return found;
}

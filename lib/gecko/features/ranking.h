/* Orders features by how well each tells a class apart on its own.
 *
 * A feature's score for a class is |class mean - mean of class means| / (s + median s), where s is
 * its pooled deviation within classes. The median keeps a tiny s from winning by luck. Classes take
 * turns to name their next best feature, so that an easy class cannot crowd the others out. */
#pragma once

#include "gecko/budget.h"

/* Plain data, which may be stored. A zeroed one is empty. */
typedef struct {
    size_t count;
    uint32_t *rows;      /* of the cohort, best first */
    float median_spread; /* the median s */
} ranking;

/* Fills an empty ranking for each of `count` trainings on one cohort. They share passes over the
 * matrix, as far as memory allows, so ask for many at once. Features that fail the count filter or
 * do not vary are left out, as are those that the paper's filters drop, unless they are needed to
 * reach demand.least.
 *
 * If `run`, which may be NULL, is cancelled, the unfinished rankings stay empty. */
CHECKED bioopt_status rank_features(const training *const *trainings, size_t count,
                                    const gecko_config *config, pool_demand demand,
                                    const bioopt_run *run, ranking *rankings);
void ranking_clear(ranking *self);

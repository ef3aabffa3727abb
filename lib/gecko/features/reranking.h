/* A second look at the head of a ranking, which is too slow for every row.
 *
 * A few extreme samples can carry a class mean, and a feature that ranks well through them seldom
 * holds up in new samples. So the score of ranking.h is taken again on each feature's ranks among
 * the samples, stretched to the deviation that its values have. */
#pragma once

#include "gecko/study/training.h"

/* Reorders the first few thousand of `rows`. If `run`, which may be NULL, is cancelled, their order
 * means nothing. */
CHECKED bioopt_status rerank_best(const training *train, float median_spread, const bioopt_run *run,
                                  uint32_t *rows, size_t count);

/* Orders features by how well each tells a class apart on its own. */
#pragma once

#include "gecko/training.h"

/* Fills `rows` with the best `most` of the cohort's rows, best first. `useful` is how many of those
 * pass the count filter and vary; the others follow them, so that a signature can always be filled.
 *
 * A feature's score for a class is |class mean - mean of class means| / (s + median s), where s is
 * its pooled deviation within classes. The median keeps a tiny s from winning by luck. Classes take
 * turns to name their next best feature, so that an easy class cannot crowd the others out. */
CHECKED bioopt_status rank_features(const training *train, size_t threads, size_t most,
                                    uint32_t *rows, size_t *useful);

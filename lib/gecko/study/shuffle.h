/* A study with its classes shuffled, for a permutation test. */
#pragma once

#include "gecko/study/roster.h"

/* Fills a zeroed roster, which holds out no batches. Classes move only between samples that could
 * have had each other's if the features said nothing: those of one batch, on one side of a named
 * test set. A group of one class moves whole, among groups in the same batches, and a group of
 * several is shuffled within itself. */
CHECKED bioopt_status shuffle_roster(const roster *study, const gecko_config *config, size_t index,
                                     roster *shuffled);

/* How many different labellings a shuffle can give. It may be infinite. */
CHECKED bioopt_status shuffle_count_outcomes(const roster *study, double *outcomes);

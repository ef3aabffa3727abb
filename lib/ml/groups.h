/* Splits that keep each group of samples, such as a patient's, on one side. A group may span
 * classes, so the classes are spread only as evenly as whole groups allow. For splits.c. */
#pragma once

#include "ml/splits.h"

/* Marks the groups that a new split tests in splits->tested, and counts their samples by class. */
void groups_choose_tested(split_set *splits, rng *random, size_t *test_sizes);

CHECKED bioopt_status groups_deal(const labelling *set, size_t folds, rng *random,
                                  uint32_t *fold_of);

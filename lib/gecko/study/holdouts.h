/* Which samples each selection must not see. */
#pragma once

#include "gecko/study/roster.h"

/* The samples of one or two folds, which are tested and so left out of training. */
typedef struct {
    const uint32_t *fold_of; /* for each sample */
    uint32_t folds[2];
} holdout;

static inline bool holdout_tests(holdout left_out, size_t sample)
{
    return left_out.fold_of[sample] == left_out.folds[0] ||
           left_out.fold_of[sample] == left_out.folds[1];
}

holdout holdout_of_selection(const roster *study, size_t selection);

/* The samples to train on: their numbers, with room for all, and their labels. A sample whose group
 * is tested does not train, even if it is not tested itself. */
CHECKED bioopt_status holdout_training_set(const roster *study, holdout left_out, uint32_t *members,
                                           labelling *set);

/* Plans the selections of a roster that has its samples, and any named test set in `tested_by`.
 * `origin` is what messages call the labels. */
CHECKED bioopt_status holdouts_plan(roster *study, const gecko_config *config, const char *origin);

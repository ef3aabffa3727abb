/* Where an experiment stands: a model for each selection, and its calls of the samples that it did
 * not see. The experiment itself is left as it was. */
#pragma once

#include "gecko/experiment.h"
#include "gecko/model/prediction.h"
#include "gecko/result/fitted.h"

/* A zeroed one is empty. */
typedef struct {
    const experiment *origin;
    fitted *models; /* one for each of its searches */
    size_t count;
} outcome;

/* `judge` is as for search_finalists(). */
CHECKED bioopt_status outcome_of_searches(outcome *self, const experiment *origin, scorer *judge);

/* The same for each selection's best-ranked features, but not for those that hold out batches. */
CHECKED bioopt_status outcome_of_ranks(outcome *self, const experiment *origin);
void outcome_clear(outcome *self);

/* Classifies each sample by the selection that `tested_by` names, in the order of the input.
 * The caller destroys the prediction, even after a failure. */
CHECKED bioopt_status outcome_predict(const outcome *self, const uint32_t *tested_by,
                                      bioopt_prediction **prediction);

/* The roster's number for a column of the matrix; NAME_ABSENT if it is left out of the study. */
size_t outcome_sample_in_column(const outcome *self, size_t column);

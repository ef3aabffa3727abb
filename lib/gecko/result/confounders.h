/* How well the class is predicted by what should say nothing about it. */
#pragma once

#include "gecko/study/cohort.h"
#include "ml/metrics.h"

typedef enum { CONFOUNDER_BATCH, CONFOUNDER_DEPTH, CONFOUNDER_READ_LENGTH, CONFOUNDERS } confounder;

typedef struct {
    accuracy_figures figures; /* `labelled` is 0 if the samples do not record this */
    bool predicts;            /* the whole interval is above chance */
    double ratio; /* of depth or length: the highest class's to the lowest's; else NaN */
} confounding;

/* As JSON keys. */
extern const char *const confounder_names[CONFOUNDERS];

/* Calls each sample from the samples of other groups: by the class that is commonest in its batch,
 * for that class's size, or by the class whose mean logarithm of depth or length is nearest. */
CHECKED bioopt_status confounders_measure(const cohort *data, const roster *study,
                                          confounding found[CONFOUNDERS]);

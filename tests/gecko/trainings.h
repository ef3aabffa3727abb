/* The steps before a search, one at a time, for the tests of ranking and of the noise threshold. */
#pragma once

#include "studies.h"

#include "gecko/features/candidates.h"

enum { TRAININGS = 3 };

/* Training t leaves out the first 2 t samples of the roster. It must not move. */
typedef struct {
    gecko_config config;
    roster study;
    cohort data;
    training trainings[TRAININGS];
    ranking rankings[TRAININGS];
} prepared_study;

/* Clear it even after a failure. `labels` may be NULL. */
bioopt_status prepare_trainings(prepared_study *self, const bioopt_matrix *matrix,
                                const bioopt_sheet *labels, const bioopt_options *options);
void prepare(prepared_study *self, const bioopt_matrix *matrix, const bioopt_sheet *labels,
             const char *settings);
bioopt_status rank_together(prepared_study *self, size_t least);
void prepared_clear(prepared_study *self);

bioopt_options *gecko_options(const char *settings);

/* Two classes of samples read from one genome, whose first tenth cases have more of. */
typedef struct {
    size_t samples;
    size_t reads; /* in the shallowest sample: the deepest has twice as many, and is a case */
    size_t genome;
    double error_rate;
    size_t copies; /* of each read, errors and all */
} sequencing;

/* `settings` are for counting. */
bioopt_matrix *count_simulated(sequencing plan, const char *settings);

/* Whether a k-mer is free of errors. */
bool in_genome(sequencing plan, const char *bases);

/* The samples that one selection trains on, and their values. Every step that uses labels reads
 * the cohort through this, so none can see a test sample.
 *
 * Dividing by the library size is not enough to hide depth: a shallow sample has more zeros and
 * more noise, and a search among millions of k-mers will find that. So where one class is deeper
 * than another, its counts are thinned, as if fewer reads had been sequenced, until all classes
 * have the same spread of depths. Only training values are thinned. */
#pragma once

#include "gecko/cohort.h"

/* A zeroed one is empty. Arrays go by the training samples. */
typedef struct {
    const cohort *data;
    labelling set;
    uint32_t *columns;
    double *kept;          /* the share of its counts that a sample keeps */
    double *library_sizes; /* after that */
    value_scale scale;
    count_filter filter;
    uint64_t seed;
} training;

CHECKED bioopt_status training_init(training *train, const cohort *data, const roster *study,
                                    size_t selection, const gecko_config *config, uint64_t seed);
void training_clear(training *train);

/* A row's numbers after thinning. The same row always gives the same ones. */
void training_raw(const training *train, size_t row, float *raw);

/* Whether those numbers pass the count filter. Any other kind of value does. */
bool training_passes(const training *train, const float *raw);

/* Turns them into values, in place. */
void training_scale(const training *train, float *raw);

/* training_raw() and then training_scale(), for a row that need not be filtered. */
void training_values(const training *train, size_t row, float *values);

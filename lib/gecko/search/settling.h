/* The paper's stopping rule. Generations are taken in bins of 500, and each bin has a head: the 1%
 * of its features that the population held most often. A search that is still drifting has a head
 * that is further, by Hamming distance, from old heads than from recent ones. Once the slope of
 * that distance over the last ten bins is small, the search has settled. */
#pragma once

#include "core/archive.h"
#include "gecko/search/population.h"

enum { SETTLING_BIN = 500, SETTLING_BINS = 10 };

/* A zeroed one watches nothing, and never settles. */
typedef struct {
    size_t features;
    float *counts;     /* of each feature, in the present bin */
    uint32_t *history; /* for each feature, bit b says that it was in the head b bins ago */
    bool settled;
} settling;

CHECKED bioopt_status settling_init(settling *self, size_t features);
void settling_clear(settling *self);

/* Takes in a generation, counted from 1. */
CHECKED bioopt_status settling_observe(settling *self, const population *herd, size_t generation,
                                       double least_slope);

void settling_archive(settling *self, archive *state);

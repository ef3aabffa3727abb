/* Neighbouring k-mers are counted from the same reads, so they say the same thing, and one variant
 * removes them all. Going down the ranking, each k-mer that is still free absorbs those that share
 * bases with it and vary with it. Option redundancy can put the paper's filters in its place. */
#pragma once

#include "gecko/kmer_graph.h"
#include "gecko/training.h"

/* A zeroed one is empty. Arrays go by the places in the ranking, before any k-mer left it. */
typedef struct {
    kmer_graph graph;
    uint32_t *rows;    /* in the cohort */
    uint32_t *leaders; /* the place that stands for this one: its own if it stays, or NO_LEADER */
} redundancy;

/* Takes the ranked `rows` of a cohort of k-mers, and a row of training values for each.
 * At least a signature's worth of them stay. */
CHECKED bioopt_status redundancy_init(redundancy *self, const training *train, const uint32_t *rows,
                                      size_t count, const float *values,
                                      const gecko_config *config);
void redundancy_clear(redundancy *self);

/* Neighbouring k-mers are counted from the same reads, so they say the same thing, and one variant
 * removes them all. Going down the ranking, each k-mer that is still free absorbs those that share
 * bases with it and vary with it. */
#pragma once

#include "gecko/features/ranking.h"

static inline bool absorbing_applies(const cohort *data, const gecko_config *config)
{
    return data->sequences.k > 0 && config->redundancy == REDUNDANCY_OVERLAP;
}

/* A zeroed one is empty. Arrays go by the places in the ranking, before any k-mer left it. */
typedef struct {
    size_t count;
    uint32_t *rows;    /* in the cohort */
    uint32_t *leaders; /* the place that stands for this one: its own if it stays */
} redundancy;

/* Takes a ranking of k-mers. At least `least` of them stay. If `run`, which may be NULL, is
 * cancelled, it is only fit to be cleared. */
CHECKED bioopt_status redundancy_init(redundancy *self, const training *train,
                                      const ranking *ranked, const gecko_config *config,
                                      size_t least, const bioopt_run *run);
void redundancy_clear(redundancy *self);

/* Choosing the size of the signature, by cross-validating a search of each size.
 *
 * The estimate must cover this choice too, so each fold chooses without its own samples, by
 * cross-validating on the other folds. A trial therefore leaves out one fold or two. One that
 * leaves out A and B serves both: it tests on B for the choice of A, and on A for that of B. */
#pragma once

#include "gecko/features/grounds.h"
#include "gecko/search/heat.h"
#include "ml/metrics.h"

/* A zeroed one has nothing to do, as when the size is given. */
typedef struct {
    const workbench *bench;
    const roster *study;
    holdout *trials;
    size_t count;
    size_t done;
    uint64_t evaluations;
    uint32_t *calls; /* [the other fold that was left out, or 0][size][sample] */
    ground_set grounds;
    heat searches;
} sizing;

/* Plans for the selections from `first` on. */
CHECKED bioopt_status sizing_init(sizing *self, const workbench *bench, const roster *study,
                                  size_t first);
void sizing_clear(sizing *self);

CHECKED bioopt_status sizing_round(sizing *self, const bioopt_run *run, run_report *report);

/* Fills the figures of each size, as they are known to a selection. */
CHECKED bioopt_status sizing_curve(const sizing *self, size_t selection,
                                   accuracy_figures curve[MOST_SIZES]);

/* The smallest size within a standard error of the best. */
CHECKED bioopt_status sizing_choose(const sizing *self, size_t selection, size_t *size);

CHECKED bioopt_status sizing_archive(sizing *self, archive *state);

/* The whole method, applied to one set of labels: for each selection of the roster, choose a size,
 * rank the features, vote, and search. The first two steps may have nothing to do.
 *
 * The last searches are left for the caller to run, as it is the caller that has the budget. */
#pragma once

#include "gecko/search/sizing.h"
#include "gecko/search/voting.h"

/* A zeroed one is empty. Arrays go by the selections, from `first` on. */
typedef struct {
    const workbench *bench;
    const roster *study;
    size_t first;
    size_t count;
    sizing sizes;
    ground_set grounds;
    search_entry *entries;
    voting votes;
    candidate_pool *elected; /* NULL without voting */
    heat searches;
} experiment;

/* One on shuffled labels is only for its estimate, and shares no votes. */
CHECKED bioopt_status experiment_init(experiment *self, const workbench *bench, const roster *study,
                                      bool shuffled);
void experiment_clear(experiment *self);

/* A round of what comes before the last searches. */
CHECKED bioopt_status experiment_prepare(experiment *self, const bioopt_run *run,
                                         run_report *report);

static inline bool experiment_is_ready(const experiment *self)
{
    return self->searches.count > 0;
}

/* Of all its searches together. */
uint64_t experiment_evaluations(const experiment *self);

CHECKED bioopt_status experiment_archive(experiment *self, archive *state);

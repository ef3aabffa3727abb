/* What a result says, beside its estimate, of how far it can be trusted. */
#pragma once

#include "gecko/job.h"
#include "gecko/result/confounders.h"
#include "gecko/result/outcome.h"
#include "gecko/result/stability.h"

#include <bioopt/gecko.h>

/* A zeroed one is empty. A prediction is NULL where there was no such estimate. */
typedef struct {
    name_list top_features;
    bioopt_prediction *baseline;

    size_t batch_count;
    size_t untested_samples; /* whose batches could not be held out */
    bioopt_prediction *by_batch;
    confounding confounders[CONFOUNDERS];

    stability chosen;

    size_list sizes; /* empty unless the size was chosen */
    accuracy_figures size_curve[MOST_SIZES];

    size_t permutations_wanted;
    size_t permutations;
    double *shuffled_accuracies;
    double p_value;

    size_t voting_runs;
    size_t elected; /* the features that had a vote */
    size_t *votes;  /* for each feature of the signature */
} evidence;

/* `found` are the job's models, and `held_out` their estimate, if there is one. */
CHECKED bioopt_status evidence_gather(evidence *self, const gecko_job *job, const outcome *found,
                                      const contig_set *contigs, const bioopt_prediction *held_out);
void evidence_clear(evidence *self);

/* Parts of reports, in evidence_report.c. */
void evidence_print(bioopt_buffer *text, const bioopt_selection *selection);
void evidence_put(json_writer *json, const bioopt_selection *selection);

/* A run that aligns or refines. */
#pragma once

#include "core/run.h"
#include "msa/aligner/realign.h"

#include <bioopt/aligner.h>

typedef struct {
    int64_t passes;
    int64_t partners;
    int64_t seed;
    double time_limit;
} align_config;

typedef struct {
    bioopt_options *options;
    align_config config;
    bioopt_alignment *input;
    bool refining;
    draft work;
    word_sketch *sketches;
    realigner *workers;
    size_t threads;

    uint32_t *order; /* of the rows in this pass */
    size_t pass;     /* pass 0 places the rows, unless they come placed */
    size_t batch;    /* its first row, in `order` */
    size_t next;
    pair_count expected; /* at the end of the last batch */
    double right_pairs;  /* at the end of the last pass */
    bool converged;
} align_job;

/* The job of a run whose rows are all placed. */
CHECKED bioopt_status align_job_of(const bioopt_run *run, const align_job **job);

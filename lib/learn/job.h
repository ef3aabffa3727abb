/* The state of a learning run, from which a result is made. */
#pragma once

#include "learn/learning.h"

typedef struct {
    int learner;
    int64_t episodes; /* the run driver applies these two */
    int64_t steps;
    bool stop_at_bound;
} learn_config;

typedef struct {
    learn_config config;
    learning study;
    const learner_kind *learner;
    void *self;
    run_limits limits;
    size_t round_length; /* calls of the learner, less one */
} learn_job;

/* The job of a learning run that has recorded an episode. */
CHECKED bioopt_status learn_job_of(const bioopt_run *run, const learn_job **job);

bool learn_job_has_proof(const learn_job *job);

/* Whether the job's learner goes by this option. */
bool learn_job_uses(const learn_job *job, const option_spec *option);

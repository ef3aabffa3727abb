/* A run that orders reads or the items of a matrix. */
#pragma once

#include "assembly/order/read_search.h"
#include "assembly/order/scores.h"

#include <bioopt/order.h>

typedef struct {
    bool closed;
    bool minimise;
    int64_t effort;
    int64_t rounds;
} order_config;

typedef struct {
    bioopt_options *options;
    order_config config;
    run_limits limits;
    bool persistent;
    uint64_t effort;

    score_matrix matrix;
    tour_solver *solver; /* of the matrix; NULL for reads */

    read_search search;
    sequence_list genome; /* one sequence, or none */
    bioopt_env *env;      /* if the search borrows its overlaps */
} order_job;

/* The job of a run that has an answer. */
CHECKED bioopt_status order_job_of(const bioopt_run *run, const order_job **job);

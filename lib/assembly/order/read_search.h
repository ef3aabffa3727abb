/* The search for the best order of reads. */
#pragma once

#include "assembly/order/sparse.h"

/* Its owner fills in `set`, as read_set.h says, and `seed`. A zeroed one can be cleared. */
typedef struct {
    read_set set;
    uint64_t seed;

    merging greedy;
    sparse_overlaps sparse;
    tour_solver *solver;
    run_report solving; /* what that solver last said */
    size_t attempts;    /* sparse problems so far */
    uint64_t earlier_work;
    placed_read *trial;

    placed_read *best; /* NULL until there is an answer */
    uint64_t overlap;
    uint64_t bound;
    size_t optimal_sequences; /* that are known */
    bool all_counted;
} read_search;

/* As tour_solver_round(). */
CHECKED bioopt_status read_search_round(read_search *self, bool persistent, run_report *report);
void read_search_clear(read_search *self);

/* The paper's voting mode: several searches run apart, and the features of their best signatures
 * are all that the last search may use. Each selection votes on its own training samples. */
#pragma once

#include "gecko/features/grounds.h"
#include "gecko/search/heat.h"

/* A feature among the finalists of one voting run. */
typedef struct {
    uint32_t ground;
    uint32_t rank;
} vote;

/* A zeroed one is empty. */
typedef struct {
    vote *votes;
    size_t count;
    size_t capacity;
    uint64_t evaluations;
} vote_list;

typedef struct {
    const workbench *bench;
    bool shared; /* runs go to the work folder, and are taken from it */
    size_t done;
    size_t end;
    vote_list cast;
    heat searches;
} voting;

void voting_init(voting *self, const workbench *bench, bool shared);
void voting_clear(voting *self);

/* `entries` are those of the last search, one for each ground. */
CHECKED bioopt_status voting_round(voting *self, const search_entry *entries, size_t count,
                                   const bioopt_run *run, run_report *report);

/* Fills an empty pool with the features of `whole`, that ground's pool, that have a vote. */
CHECKED bioopt_status voting_elect(const voting *self, size_t ground_index,
                                   const candidate_pool *whole, candidate_pool *elected);

/* How many runs voted for the feature in this row of the cohort. */
size_t voting_tally(const voting *self, size_t ground_index, const candidate_pool *whole,
                    uint32_t row);

CHECKED bioopt_status voting_archive(voting *self, archive *state);

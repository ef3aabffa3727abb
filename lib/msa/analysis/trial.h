/* One puzzle of a comparison: every player's solution of it, measured. */
#pragma once

#include "msa/analysis/lineup.h"
#include "msa/analysis/standings.h"

/* One thread's memory. A zeroed one is ready. */
typedef struct {
    solver *solver;
    clone_scratch cloning;
    consensus agreed;
    row_set *boards; /* the recorded solutions, each of column_count sets */
    size_t board_capacity;
    const row_set **reference;
    size_t reference_capacity;
} trial_scratch;

void trial_scratch_clear(trial_scratch *scratch);

typedef struct {
    const bioopt_puzzles *list;
    const lineup *field;
    uint64_t seed;
    solver_budget budget;
} trial_rules;

typedef struct {
    band level;
    bool proven;
    bool compared; /* with a reference */
    bool has_source;
    figures played[PLAYERS + MOST_CLONES]; /* in the lineup's order */
    figures *recorded;                     /* the caller's room for each record of the group */
} trial_result;

CHECKED bioopt_status trial_hold(const trial_rules *rules, size_t group, trial_scratch *scratch,
                                 trial_result *result);

/* The exact solver: the best board, or the whole Pareto front of score against gaps.
 *
 * Of boards with the same score it gives the one with the fewest gaps. Of those, it gives the one
 * whose first column lies lowest, then its second, and so on: the least row_set. */
#pragma once

#include "core/run.h"
#include "msa/board.h"
#include "msa/players/knapsack.h"

/* The default effort: as text, for options, and as a number. */
#define SOLVER_EFFORT_TEXT "1e8"
enum { SOLVER_EFFORT = 100000000 };

/* Memory for any puzzle, so that solving allocates nothing. Free it with memory_free(). */
typedef struct solver solver;

CHECKED bioopt_status solver_create(solver **self);

/* A zeroed one has the default effort, and no other limit. */
typedef struct {
    uint64_t effort;
    double deadline;       /* on run_clock() */
    const bioopt_run *run; /* whose cancellation ends the search */
} solver_budget;

typedef enum { SOLVE_OPTIMUM, SOLVE_FRONT } solver_goal;

typedef struct {
    size_t gaps;     /* of the best board, which is boards[gaps] */
    int32_t bound;   /* no board scores more */
    bool proven;     /* the search ended within its budget */
    uint64_t effort; /* that it took */

    /* The best score with at most so many gaps, up to the puzzle's tokens. Where that rises, and at
     * 0, is a point of the front, which has a board. Under SOLVE_OPTIMUM only the last point is
     * sure to be the best. */
    int32_t scores[MOST_TOKENS + 1];
    row_set boards[MOST_TOKENS + 1][MOST_COLUMNS];
} pareto_front;

static inline bool front_has_point(const pareto_front *front, size_t gaps)
{
    return gaps == 0 || front->scores[gaps] > front->scores[gaps - 1];
}

/* The result lasts until the solver is used again. */
const pareto_front *solver_solve(solver *self, const puzzle *game, solver_goal goal,
                                 solver_budget budget);

/* Searches on, where a deadline or a cancellation stopped it. The effort counts from the start, and
 * the puzzle must be where it was. */
void solver_resume(solver *self, solver_budget budget);

/* For other players: lends its tables, with which it then cannot resume. */
placer *solver_placer(solver *self);
knapsack *solver_knapsack(solver *self);

/* The latest result. */
const pareto_front *solver_front(const solver *self);

/* The best order of items, given a score for each item that follows another: the travelling
 * salesman's problem, as an open path or a closed tour. Local search finds good orders, while
 * branching on a relaxation lowers the bound, until the two meet or the budget is spent. */
#pragma once

#include "core/run.h"

enum { TOUR_MOST_DENSE_NODES = 5000, TOUR_MOST_ITEMS = 1000000 };

/* No score may be larger in magnitude. */
#define TOUR_MOST_SCORE 1e100

typedef struct {
    uint32_t to;
    int32_t score;
} tour_link;

/* The nodes are the items, unless they are `oriented`. Then node 2i is item i, node 2i + 1 is its
 * reverse, an order has one of the two, and score(a, b) must equal score(b ^ 1, a ^ 1).
 * The score between two nodes of one item is never read. */
typedef struct {
    size_t count; /* of items, at least 1 */
    bool oriented;
    bool closed; /* whether the last item is followed by the first. A lone item scores 0. */
    bool minimise;
    /* Either a row of finite scores for each node, */
    const double *matrix;
    /* or, if that is NULL, links[starts[a]] up to links[starts[a + 1]] for node a, in any order and
     * with no node twice. All other pairs score `otherwise`, which no link is worse than. */
    const size_t *starts;
    const tour_link *links;
    int32_t otherwise;
} tour_problem;

typedef struct {
    const uint32_t *order; /* a node of each item; a closed tour starts with node 0 */
    double score;
    double bound; /* that no order is better than: a lower one when minimising */
    bool proven;  /* that the order is optimal, and then the bound equals the score */
} tour_answer;

typedef struct tour_solver tour_solver;

/* The problem's arrays must outlive the solver. */
CHECKED bioopt_status tour_solver_create(const tour_problem *problem, uint64_t seed,
                                         tour_solver **solver);
void tour_solver_destroy(tour_solver *solver);

/* A round for the run driver, on the calling thread. It fills in `report`, with work[0] in
 * steps of some nanoseconds each. There is an answer from the first round on. The search is
 * complete when it has a proof. Unless it is `persistent`, which suits a caller who set a budget of
 * their own, it also ends, as converged, when it has long found nothing better. */
CHECKED bioopt_status tour_solver_round(tour_solver *solver, bool persistent, run_report *report);

/* Valid until the next round. */
tour_answer tour_solver_answer(const tour_solver *solver);

/* Is shown an order, and sets `*enough` to see no more. */
typedef bioopt_status (*tour_visitor)(void *context, const uint32_t *order, bool *enough);

/* Shows other orders that score the same as the answer, for about `steps` of work (10^7 take some
 * 50 ms). Each is shown once, and a mere rotation, or a reversal that is bound to score
 * the same, is not another. Sets `*all` if there
 * are no more. Leave copies of an item out of the problem, or their swaps will use up the work. */
CHECKED bioopt_status tour_solver_ties(const tour_solver *solver, uint64_t steps,
                                       tour_visitor visit, void *context, bool *all);

/* What a way of folding implements.
 *
 * The methods of a run work in rounds. Each has a fixed number of tasks, and all the tasks of a
 * round run in one parallel loop, knowing only what stood at its start. So the result does not
 * depend on the threads. Effort is counted in ticks: a method reckons what its steps cost, so that
 * a tick takes about 10 ns, and never looks at a clock. */
#pragma once

#include "hp/chain.h"

typedef struct {
    const lattice_chain
        *chain; /* of at least 4 residues, unless for exact; it outlives the solver */
    uint64_t seed;
    size_t threads; /* every worker's number is below this */
    bool counting;  /* the optimal folds, of which the first `listed` are kept */
    size_t listed;
} fold_order;

typedef struct {
    fold best;     /* there always is one, if only a straight line */
    int32_t bound; /* no fold is lower */
} standing;

typedef struct {
    const standing *known;
    size_t task;
    size_t worker;
    uint64_t ticks; /* from a few hundred up. What is overspent is owed by the task's next shift. */
    fold *found;    /* starts at the best energy, and has room for a fold that is lower */
} work_shift;

typedef struct {
    size_t tasks;
    bool (*suits)(const lattice_chain *chain); /* NULL if any will do */
    /* The caller destroys the solver, even after a failure. It must be quick for a short chain. */
    bioopt_status (*create)(const fold_order *order, void **solver);
    void (*destroy)(void *solver); /* accepts NULL */
    void (*work)(void *solver, const work_shift *shift);
    /* Optional: what comes between two rounds, on one thread. It may raise the bound. */
    bioopt_status (*confer)(void *solver, standing *known);
    /* Its weight beside the other methods, now: about 1 where it is as promising as any. */
    double (*promise)(const void *solver, const standing *known);
} fold_method;

extern const fold_method exchange_method, growth_method, threading_method, exact_method;

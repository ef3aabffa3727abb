/* The state of a run that folds, from which a result is made. */
#pragma once

#include "core/run.h"
#include "env/env.h"
#include "hp/folding/method.h"

/* In the order of the option's range. */
typedef enum {
    METHOD_EXCHANGE,
    METHOD_GROWTH,
    METHOD_THREADING,
    METHOD_EXACT,
    METHOD_AUTO
} method_id;

enum { METHODS = METHOD_AUTO };

/* The run's two counters. */
enum { WORK_TICKS, WORK_ROUNDS };

typedef struct {
    method_id method;
    bool count;
    int64_t list;
    int64_t effort; /* the run driver applies these two */
    int64_t rounds;
} fold_config;

typedef struct {
    method_id method;
    work_shift shift;
} fold_task;

typedef struct {
    bioopt_env *env;
    const lattice_chain *chain;
    lattice_chain part; /* that the solvers fold, and that `known` speaks of */
    uint8_t *best;      /* the directions of the whole chain */
    bioopt_options *options;
    fold_config config;
    run_limits limits;
    fold_order order;
    standing known;
    method_id finder;       /* of the best fold; METHOD_AUTO for the straight line */
    void *solvers[METHODS]; /* NULL for those that take no part */
    uint64_t ticks;

    fold_task *tasks; /* of this round */
    size_t task_count;
    fold *finds;     /* one for each task */
    uint8_t *spaces; /* for their directions */
} fold_job;

CHECKED bioopt_status fold_job_of(const bioopt_run *run, const fold_job **job);

/* As options_copy(), for the options of folding. */
CHECKED bioopt_status fold_options_copy(const bioopt_options *given, bioopt_options **options);

/* Refuses what bioopt_fold_start() would, without making any solver. */
CHECKED bioopt_status fold_check_chain(const lattice_chain *chain, const bioopt_options *options);

const char *method_name(method_id method);

/* The one run driver. A job only knows how to do its next round and say where it stands; budgets,
 * the target, the clock, progress, slices and cancellation are all here. */
#pragma once

#include "core/options.h"

#include <bioopt/run.h>

/* A search counts two kinds of work, such as generations and evaluations. */
enum { RUN_COUNTERS = 2 };

/* What a job tells the driver, by updating it in each round. */
typedef struct {
    const char *stage; /* static text, such as "counting" */
    double fraction;   /* of the stage; NaN lets the driver work it out from the budgets */
    double best;       /* NaN until there is an answer. Budgets and the clock apply from then on. */
    uint64_t work[RUN_COUNTERS];
    bool complete;
    bool converged; /* which is why it is complete */
    bool table_full;
    bool diverged;
    bool out_of_time; /* for a job that minds the clock itself */
    bool resumed;     /* from a checkpoint */
    bool checking;    /* its answer, which only the clock or a cancellation cuts short */
} run_report;

typedef struct {
    const char *name; /* what the run does, for messages: "count k-mers" */
    /* A round should take from about 0.1 ms to 0.1 s, and the answer must not depend on its length.
     * A longer one polls run_cancelled(), and may then return BIOOPT_OK with its work unfinished.
     */
    bioopt_status (*round)(void *job, const bioopt_run *run, run_report *report);
    void (*destroy)(void *job); /* must accept a job whose construction stopped halfway */
    /* Writes a checkpoint, whenever the run stops and now and then before. May be NULL. */
    bioopt_status (*save)(void *job, const bioopt_run *run);
} run_kind;

typedef struct {
    int64_t seed;
    double time_limit;           /* NaN for none */
    double target;               /* NaN for none */
    bool minimise;               /* whether a lower `best` is better */
    uint64_t work[RUN_COUNTERS]; /* 0 for none */
    const char *const *counters; /* static: the names of those budgets */
} run_limits;

/* The options `seed`, `time_limit` and `target`, which fill a run_limits. */
extern const option_group search_options;

/* Reads those options, and the component's own options that limit each counter. If the caller set
 * any budget, the defaults of the others no longer apply. */
CHECKED bioopt_status run_read_limits(const bioopt_options *options,
                                      const char *const counters[RUN_COUNTERS], run_limits *limits);

/* Wraps a job in a run, if `status`, the outcome of building the job, is good. Otherwise, or if
 * this fails, it destroys the job. `limits` is NULL for a job that is not a search. */
CHECKED bioopt_status run_create(const run_kind *kind, void *job, bioopt_status status,
                                 const run_limits *limits, bioopt_run **run);

/* The job of a run that is of this kind, and has not failed. */
CHECKED bioopt_status run_job(const bioopt_run *run, const run_kind *kind, const void **job);

/* The same, if it has an answer: it is complete, or has a best so far. */
CHECKED bioopt_status run_answer(const bioopt_run *run, const run_kind *kind, const void **job);

/* Whether a budget of work, or the target, is met by what `report` says now. A job that asks
 * between the parts of a round can stop exactly there. */
bool run_limit_reached(const bioopt_run *run, const run_report *report);

bool run_budget_spent(const run_limits *limits, const run_report *report);

/* Any thread may ask. */
bool run_cancelled(const bioopt_run *run);

/* Tells the user, once, something that is no part of the result. Call it on the driving thread. */
CHECKED bioopt_status run_note(const bioopt_run *run, const char *format, ...) PRINTF_LIKE(2);

/* Does one round of `part` as a round of `run`, sharing its cancellation and passing its stage and
 * progress on to `report`. */
CHECKED bioopt_status run_delegate(const bioopt_run *run, bioopt_run *part, run_report *report,
                                   bool *complete);

/* Seconds on a clock that never goes back. */
double run_clock(void);

/* A run is a long job: a search, or a pass over sequencing reads. A _start function checks the
 * input and makes one, the functions here drive it, and its component takes the result from it.
 *
 * A run works in rounds and looks at its budgets between them, so the answer depends neither on how
 * it is sliced nor on the number of threads. A search that stops early keeps its best so far. */
#ifndef BIOOPT_RUN_H
#define BIOOPT_RUN_H

#include <bioopt/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_run bioopt_run;

typedef int32_t bioopt_stop;
enum {
    BIOOPT_STOP_NONE = 0,     /* there is more to do */
    BIOOPT_STOP_COMPLETE = 1, /* the job is done, or the search has tried everything */
    BIOOPT_STOP_BUDGET = 2,
    BIOOPT_STOP_TIME_LIMIT = 3,
    BIOOPT_STOP_TARGET = 4,
    BIOOPT_STOP_CANCELLED = 5,
    BIOOPT_STOP_TABLE_FULL = 6, /* going on would need more than the option `memory` allows */
    BIOOPT_STOP_CONVERGED = 7,  /* the search has stopped changing */
    BIOOPT_STOP_DIVERGED = 8    /* a network's loss blew up; its last good weights are kept */
};

/* Called on the thread that drives the run, at most ten times a second, and at each new stage.
 * `fraction` is how much of `stage` is done, from 0 to 1, or NaN if that is unknown. `best` is the
 * best objective so far, or NaN. Return 0 to go on, and anything else to cancel. */
typedef int32_t (*bioopt_progress_fn)(const char *stage, double fraction, double best, void *user);

BIOOPT_API void bioopt_run_destroy(bioopt_run *run);

/* A NULL `progress` removes the callback. */
BIOOPT_CHECKED bioopt_status bioopt_run_set_progress(bioopt_run *run, bioopt_progress_fn progress,
                                                     void *user);

/* Works until the run stops. After BIOOPT_ERROR_CALLBACK it keeps its best so far and may be driven
 * again. After any other failure it can only be destroyed. */
BIOOPT_CHECKED bioopt_status bioopt_run_finish(bioopt_run *run);

/* Works for about `seconds`, and at least one round. `stop` says whether more is left. */
BIOOPT_CHECKED bioopt_status bioopt_run_advance(bioopt_run *run, double seconds, bioopt_stop *stop);

/* Lets a search go on from where it stopped, for `amount` more of one budget: "time_limit", or
 * another of its options such as "episodes" or "generations". This replaces its budgets, and takes
 * back a cancellation and a target that was met. */
BIOOPT_CHECKED bioopt_status bioopt_run_extend(bioopt_run *run, const char *budget, double amount);

/* Writes a checkpoint now, if the run has a `work_dir`. It does so itself whenever it stops, and
 * every second or so. */
BIOOPT_CHECKED bioopt_status bioopt_run_checkpoint(bioopt_run *run);

/* Asks the run to stop soon. Any thread may call this at any time, and so may a signal handler. */
BIOOPT_API void bioopt_run_cancel(bioopt_run *run);

/* Why the run stopped, what a progress callback would be told, and the time spent working. */
BIOOPT_CHECKED bioopt_status bioopt_run_state(const bioopt_run *run, bioopt_stop *stop,
                                              const char **stage, double *fraction, double *best,
                                              double *seconds);

/* Whether a search has gone on from a checkpoint, which the same input and options had left. */
BIOOPT_CHECKED bioopt_status bioopt_run_resumed(const bioopt_run *run, int32_t *resumed);

/* Something to tell the user that is no part of the result, such as what was taken from the work
 * folder. `text` is NULL past the last, and lasts until the run works again. */
BIOOPT_CHECKED bioopt_status bioopt_run_note(const bioopt_run *run, size_t index,
                                             const char **text);

/* The name that results give to a stop reason, such as "time_limit". */
BIOOPT_API const char *bioopt_stop_name(bioopt_stop stop);

#ifdef __cplusplus
}
#endif
#endif

/* Passes over a cohort's rows, which may be far more than memory holds. */
#pragma once

#include "gecko/study/cohort.h"

/* Some rows, in any order. */
typedef struct {
    size_t count;
    const uint32_t *rows; /* NULL for `count` rows in a run */
    size_t first;         /* of that run */
} row_list;

/* `index` is the row's place in the list, and `worker` is as in parallel_for(). */
typedef bioopt_status row_visitor(void *context, size_t index, const sparse_row *row,
                                  size_t worker);

/* Visits each row once, on the cohort's threads. It ends early if `run`, which may be NULL, is
 * cancelled. */
CHECKED bioopt_status rows_visit(const cohort *data, row_list list, const bioopt_run *run,
                                 row_visitor *visit, void *context);

/* Sets `enough` to hear no more of this stratum. */
typedef bioopt_status stratum_visitor(void *context, size_t stratum, size_t number,
                                      const sparse_row *row, size_t worker, bool *enough);

/* Visits each stratum's rows in order, from its start: a sample that costs little to read. */
CHECKED bioopt_status rows_sample(const cohort *data, const bioopt_run *run, stratum_visitor *visit,
                                  void *context);

/* Fills `raw` with each listed row's number in every column. */
CHECKED bioopt_status rows_fetch(const cohort *data, row_list list, float *raw);

static inline bool pass_cancelled(const bioopt_run *run)
{
    return run && run_cancelled(run);
}

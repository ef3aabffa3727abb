/* A pass is cut into tasks of neighbouring rows, and each worker has a scanner. */
#include "gecko/study/rows.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"

enum {
    CELLS_PER_TASK = 1 << 21,
    LEAST_TASKS = 16,    /* so that threads share a short pass too */
    POLL_INTERVAL = 1024 /* rows */
};

/* No two workers write to one cache line. */
typedef struct {
    _Alignas(MEMORY_ALIGNMENT) row_scanner scanner;
} lone_scanner;

typedef struct pass pass;
struct pass {
    const cohort *data;
    const bioopt_run *run;
    bioopt_status (*scan)(const pass *self, row_scanner *scanner, size_t task, size_t worker);
    void *context;
    stratum_visitor *visit_stratum;
    row_visitor *visit;
    row_list list;
    uint64_t *sorted; /* listed rows, each above its index */
    size_t task_rows;
    lone_scanner *scanners;
};

static bool should_stop(const pass *self, size_t step)
{
    return step % POLL_INTERVAL == 0 && pass_cancelled(self->run);
}

static bioopt_status run_task(void *context, size_t task, size_t worker)
{
    const pass *self = context;
    row_scanner *scanner = &self->scanners[worker].scanner;
    return self->scan(self, scanner, task, worker);
}

static bioopt_status run_pass(pass *self, size_t tasks)
{
    const size_t threads = MIN(self->data->threads, MAX(tasks, 1));
    TRY(ALLOC_ALIGNED(self->scanners, threads));
    bioopt_status status = BIOOPT_OK;
    for (size_t worker = 0; worker < threads && status == BIOOPT_OK; worker++) {
        status = scanner_open(&self->scanners[worker].scanner, self->data->matrix);
    }
    if (status == BIOOPT_OK) {
        status = parallel_for(threads, tasks, run_task, self);
    }
    for (size_t worker = 0; worker < threads; worker++) {
        scanner_close(&self->scanners[worker].scanner);
    }
    memory_free(self->scanners);
    return status;
}

static bioopt_status scan_list(const pass *self, row_scanner *scanner, size_t task, size_t worker)
{
    const size_t first = task * self->task_rows;
    const size_t end = MIN(first + self->task_rows, self->list.count);
    for (size_t i = first; i < end && !should_stop(self, i - first); i++) {
        TRY(scanner_read(scanner, self->sorted ? self->sorted[i] >> 32 : self->list.first + i));
        TRY(self->visit(self->context, self->sorted ? (uint32_t)self->sorted[i] : i, &scanner->row,
                        worker));
    }
    return BIOOPT_OK;
}

bioopt_status rows_visit(const cohort *data, row_list list, const bioopt_run *run,
                         row_visitor *visit, void *context)
{
    pass self = {data, run, scan_list, context, .visit = visit, .list = list};
    self.task_rows = 1 + MIN(CELLS_PER_TASK / data->samples, list.count / LEAST_TASKS);
    if (list.rows) {
        TRY(ALLOC(self.sorted, 2 * list.count));
        for (size_t i = 0; i < list.count; i++) {
            self.sorted[i] = (uint64_t)list.rows[i] << 32 | i;
        }
        sort_words(self.sorted, self.sorted + list.count, list.count);
    }
    const size_t tasks = (list.count + self.task_rows - 1) / self.task_rows;
    const bioopt_status status = run_pass(&self, tasks);
    memory_free(self.sorted);
    return status;
}

static bioopt_status scan_stratum(const pass *self, row_scanner *scanner, size_t stratum,
                                  size_t worker)
{
    const size_t first = self->data->strata[stratum];
    const size_t end = self->data->strata[stratum + 1];
    bool enough = false;
    for (size_t row = first; row < end && !enough && !should_stop(self, row - first); row++) {
        TRY(scanner_read(scanner, row));
        TRY(self->visit_stratum(self->context, stratum, row, &scanner->row, worker, &enough));
    }
    return BIOOPT_OK;
}

bioopt_status rows_sample(const cohort *data, const bioopt_run *run, stratum_visitor *visit,
                          void *context)
{
    pass self = {data, run, scan_stratum, context, .visit_stratum = visit};
    return run_pass(&self, STRATA);
}

typedef struct {
    float *raw;
    size_t columns;
} fetcher;

static bioopt_status expand_row(void *context, size_t index, const sparse_row *row, size_t worker)
{
    (void)worker;
    const fetcher *self = context;
    float *raw = self->raw + index * self->columns;
    memset(raw, 0, self->columns * sizeof *raw);
    for (size_t i = 0; i < row->count; i++) {
        raw[row->cells[i].column] = row->cells[i].value;
    }
    return BIOOPT_OK;
}

bioopt_status rows_fetch(const cohort *data, row_list list, float *raw)
{
    fetcher self = {.columns = data->samples};
    self.raw = raw;
    return rows_visit(data, list, NULL, expand_row, &self);
}

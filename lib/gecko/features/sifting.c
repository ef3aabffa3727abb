#include "gecko/features/sifting.h"

#include "core/memory.h"
#include "gecko/features/paper_filters.h"
#include "gecko/study/rows.h"

enum { BATCH_BYTES = 1 << 22 };

/* A zeroed one is empty. */
typedef struct {
    const training *train;
    sieve filters;
    row_list batch;
    training_scratch *scratch; /* for each worker */
} sifter;

bool sifting_applies(const cohort *data, const gecko_config *config)
{
    return data->sequences.k > 0 && config->redundancy == REDUNDANCY_PAPER;
}

static bioopt_status sifter_init(sifter *self, const training *train)
{
    self->train = train;
    TRY(training_scratch_create(train, &self->scratch));
    const size_t batch_size = 1 + BATCH_BYTES / (train->set.samples + sizeof(sieve_entry));
    return sieve_init(&self->filters, &train->set, MIN(batch_size, train->data->rows),
                      train->data->threads);
}

static void sifter_clear(sifter *self)
{
    sieve_clear(&self->filters);
    training_scratch_destroy(self->train, self->scratch);
}

static bioopt_status describe_row(void *context, size_t slot, const sparse_row *row, size_t worker)
{
    const sifter *self = context;
    const training_scratch *scratch = &self->scratch[worker];
    const bool passes = row->count > self->filters.few && training_read(self->train, row, scratch);
    sieve_describe(&self->filters, slot, (uint32_t)(self->batch.first + slot),
                   passes ? scratch->values : NULL, worker);
    return BIOOPT_OK;
}

static size_t rows_done(const sifter *self)
{
    return self->batch.first + self->batch.count;
}

static bioopt_status describe_rows(sifter *self, row_list rows, const bioopt_run *run)
{
    self->batch = rows;
    return rows_visit(self->train->data, rows, run, describe_row, self);
}

static row_list next_batch(const sifter *self)
{
    const size_t left = self->train->data->rows - rows_done(self);
    return (row_list){.count = MIN(left, self->filters.batch_size), .first = rows_done(self)};
}

static bioopt_status gather_survivors(sifter *self, const gecko_config *config, pool_demand demand,
                                      const bioopt_run *run, ranking *survivors)
{
    size_t capacity = 0;
    while (rows_done(self) < self->train->data->rows) {
        TRY(describe_rows(self, next_batch(self), run));
        if (pass_cancelled(run)) {
            break;
        }
        TRY(sieve_settle(&self->filters, self->batch.count));
        TRY(GROW(survivors->rows, capacity, survivors->count + self->batch.count));
        for (size_t slot = 0; slot < self->batch.count; slot++) {
            const sieve_entry *entry = &self->filters.batch[slot];
            survivors->rows[survivors->count] = entry->row;
            survivors->count += entry->leader == entry->row;
        }
        const sifting_state state = {rows_done(self), survivors->count,
                                     self->filters.bytes + capacity * sizeof *survivors->rows};
        TRY(budget_check_sifting(self->train, config, demand, state));
    }
    return BIOOPT_OK;
}

bioopt_status sift_survivors(const training *train, const gecko_config *config, pool_demand demand,
                             const bioopt_run *run, ranking *survivors)
{
    sifter self = {0};
    bioopt_status status = sifter_init(&self, train);
    if (status == BIOOPT_OK) {
        status = gather_survivors(&self, config, demand, run, survivors);
    }
    sifter_clear(&self);
    return status;
}

typedef struct {
    const uint32_t *leaders;
    size_t count;
    uint64_t *buckets; /* theirs: no other matters */
    displaced_visitor *visit;
    void *context;
} watch_list;

static bioopt_status find_buckets(sifter *self, watch_list *watched)
{
    TRY(ALLOC(watched->buckets, watched->count));
    for (size_t i = 0; i < watched->count; i++) {
        TRY(describe_rows(self, (row_list){.count = 1, .first = watched->leaders[i]}, NULL));
        watched->buckets[i] = self->filters.batch[0].bucket;
    }
    self->batch = (row_list){0};
    return BIOOPT_OK;
}

static void leave_out_other_buckets(const sifter *self, const watch_list *watched)
{
    for (size_t slot = 0; slot < self->batch.count; slot++) {
        sieve_entry *entry = &self->filters.batch[slot];
        bool wanted = false;
        for (size_t i = 0; i < watched->count && entry->leader != NO_LEADER; i++) {
            wanted |= watched->buckets[i] == entry->bucket;
        }
        entry->leader = wanted ? entry->leader : NO_LEADER;
    }
}

static bioopt_status report_displaced(const sifter *self, const watch_list *watched)
{
    for (size_t slot = 0; slot < self->batch.count; slot++) {
        const sieve_entry *entry = &self->filters.batch[slot];
        const bool displaced = entry->leader != entry->row && entry->leader != NO_LEADER;
        for (size_t i = 0; displaced && i < watched->count; i++) {
            if (watched->leaders[i] == entry->leader) {
                TRY(watched->visit(watched->context, i, entry->row));
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status watch(sifter *self, const training *train, watch_list *watched)
{
    TRY(sifter_init(self, train));
    TRY(find_buckets(self, watched));
    while (rows_done(self) < train->data->rows) {
        TRY(describe_rows(self, next_batch(self), NULL));
        leave_out_other_buckets(self, watched);
        TRY(sieve_settle(&self->filters, self->batch.count));
        TRY(report_displaced(self, watched));
    }
    return BIOOPT_OK;
}

bioopt_status sift_displaced(const training *train, const uint32_t *leaders, size_t count,
                             displaced_visitor *visit, void *context)
{
    sifter self = {0};
    watch_list watched = {leaders, count, NULL, visit, context};
    const bioopt_status status = watch(&self, train, &watched);
    memory_free(watched.buckets);
    sifter_clear(&self);
    return status;
}

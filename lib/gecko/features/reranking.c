#include "gecko/features/reranking.h"

#include "core/memory.h"
#include "core/sort.h"
#include "gecko/study/rows.h"
#include "ml/moments.h"
#include "ml/svm.h"

#include <string.h>

enum { MOST_RERANKED = 2000 };

typedef struct {
    const training *train;
    float median_spread;
    size_t count;
    size_t machines;
    float *scores;             /* [machine][place] */
    uint32_t *leaders;         /* [machine][turn]: places, best first */
    training_scratch *scratch; /* [worker] */
    uint32_t *sample_order;    /* [worker][sample] */
    double *means;             /* [worker][class] */
} reranker;

/* Equal values share the mean of their ranks. */
static bioopt_status replace_by_ranks(float *values, size_t count, uint32_t *order)
{
    TRY(order_by_falling_score(values, count, order));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && values[order[end]] == values[order[first]]) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            values[order[i]] = (float)(first + end) / 2;
        }
    }
    return BIOOPT_OK;
}

/* Fills each class mean's distance from the mean of them all, and gives the pooled deviation. */
static double measure_classes(const labelling *set, const float *values, double *means)
{
    memset(means, 0, set->classes * sizeof *means);
    for (size_t i = 0; i < set->samples; i++) {
        means[set->labels[i]] += values[i];
    }
    double centre = 0;
    for (size_t c = 0; c < set->classes; c++) {
        means[c] /= (double)set->sizes[c];
        centre += means[c];
    }
    double squares = 0;
    for (size_t i = 0; i < set->samples; i++) {
        const double residual = values[i] - means[set->labels[i]];
        squares += residual * residual;
    }
    for (size_t c = 0; c < set->classes; c++) {
        means[c] = fabs(means[c] - centre / (double)set->classes);
    }
    return sqrt(squares / (double)(set->samples - set->classes));
}

static bioopt_status rescore_row(void *context, size_t place, const sparse_row *row, size_t worker)
{
    const reranker *self = context;
    const labelling *set = &self->train->set;
    float *values = self->scratch[worker].values;
    double *distances = self->means + worker * set->classes;
    training_read(self->train, row, &self->scratch[worker]);
    const double deviation = moments_of(values, set->samples).deviation;
    TRY(replace_by_ranks(values, set->samples, self->sample_order + worker * set->samples));
    const double stretch = deviation / moments_of(values, set->samples).deviation;
    const double spread = stretch * measure_classes(set, values, distances);
    for (size_t m = 0; m < self->machines; m++) {
        self->scores[m * self->count + place] =
            (float)(stretch * distances[m] / (spread + self->median_spread));
    }
    return BIOOPT_OK;
}

static void reorder_in_turns(const reranker *self, uint32_t *rows)
{
    uint32_t before[MOST_RERANKED];
    bool taken[MOST_RERANKED] = {0};
    memcpy(before, rows, self->count * sizeof *rows);
    for (size_t turn = 0; turn < self->count; turn++) {
        for (size_t m = 0; m < self->machines; m++) {
            const uint32_t place = self->leaders[m * self->count + turn];
            if (!taken[place]) {
                taken[place] = true;
                *rows++ = before[place];
            }
        }
    }
}

static bioopt_status rerank(reranker *self, const bioopt_run *run, uint32_t *rows)
{
    const cohort *data = self->train->data;
    const labelling *set = &self->train->set;
    TRY(ALLOC(self->scores, self->machines * self->count));
    TRY(ALLOC(self->leaders, self->machines * self->count));
    TRY(training_scratch_create(self->train, &self->scratch));
    TRY(ALLOC(self->sample_order, data->threads * set->samples));
    TRY(ALLOC(self->means, data->threads * set->classes));
    TRY(rows_visit(data, (row_list){.count = self->count, .rows = rows}, run, rescore_row, self));
    for (size_t m = 0; m < self->machines; m++) {
        TRY(order_by_falling_score(self->scores + m * self->count, self->count,
                                   self->leaders + m * self->count));
    }
    reorder_in_turns(self, rows);
    return BIOOPT_OK;
}

bioopt_status rerank_best(const training *train, float median_spread, const bioopt_run *run,
                          uint32_t *rows, size_t count)
{
    reranker self = {train, median_spread, MIN(count, MOST_RERANKED),
                     .machines = svm_machines(train->set.classes)};
    const bioopt_status status = rerank(&self, run, rows);
    memory_free(self.scores);
    memory_free(self.leaders);
    training_scratch_destroy(train, self.scratch);
    memory_free(self.sample_order);
    memory_free(self.means);
    return status;
}

#include "gecko/ranking.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"

#include <float.h>
#include <string.h>

enum { ROWS_PER_TASK = 2048 };

/* The spread and the scores of a feature that is of no use. */
static const float useless = -1;

typedef struct {
    const training *train;
    size_t features;
    size_t machines;   /* two classes have the same scores, so only one set is kept */
    float *spreads;    /* [feature] */
    float *scores;     /* [machine][feature]: first the distances, then the scores */
    uint32_t *order;   /* [feature] */
    uint32_t *leaders; /* [machine][most] */
    bool *taken;       /* [feature] */
} ranker;

static float within_floats(double value)
{
    return (float)MIN(value, FLT_MAX / 4);
}

/* Fills the class means. Returns the pooled deviation, or `useless` for a constant feature. */
static float class_statistics(const labelling *set, const float *values, double *means)
{
    bool varies = false;
    memset(means, 0, set->classes * sizeof *means);
    for (size_t i = 0; i < set->samples; i++) {
        means[set->labels[i]] += values[i];
        varies |= values[i] != values[0];
    }
    for (size_t c = 0; c < set->classes; c++) {
        means[c] /= (double)set->sizes[c];
    }
    double squares = 0;
    for (size_t i = 0; i < set->samples; i++) {
        const double residual = values[i] - means[set->labels[i]];
        squares += residual * residual;
    }
    return varies ? within_floats(sqrt(squares / (double)(set->samples - set->classes))) : useless;
}

static void measure_row(const ranker *self, size_t row, float *values, double *means)
{
    const labelling *set = &self->train->set;
    training_raw(self->train, row, values);
    if (!training_passes(self->train, values)) {
        self->spreads[row] = useless;
        return;
    }
    training_scale(self->train, values);
    self->spreads[row] = class_statistics(set, values, means);
    double centre = 0;
    for (size_t c = 0; c < set->classes; c++) {
        centre += means[c];
    }
    centre /= (double)set->classes;
    for (size_t m = 0; m < self->machines; m++) {
        self->scores[m * self->features + row] = within_floats(fabs(means[m] - centre));
    }
}

static bioopt_status measure_rows(void *context, size_t task, size_t worker)
{
    (void)worker;
    const ranker *self = context;
    float *values = memory_array(self->train->set.samples, sizeof *values);
    double *means = memory_array(self->train->set.classes, sizeof *means);
    const bool ready = values && means;
    const size_t end = MIN((task + 1) * ROWS_PER_TASK, self->features);
    for (size_t row = task * ROWS_PER_TASK; ready && row < end; row++) {
        measure_row(self, row, values, means);
    }
    memory_free(values);
    memory_free(means);
    return ready ? BIOOPT_OK : BIOOPT_ERROR_MEMORY;
}

static bioopt_status divide_by_spreads(const ranker *self, size_t *useful)
{
    *useful = 0;
    for (size_t row = 0; row < self->features; row++) {
        *useful += self->spreads[row] >= 0;
    }
    TRY(order_by_falling_score(self->spreads, self->features, self->order));
    const float median = MAX(self->spreads[self->order[*useful / 2]], FLT_MIN);
    for (size_t m = 0; m < self->machines; m++) {
        float *scores = self->scores + m * self->features;
        for (size_t row = 0; row < self->features; row++) {
            const float spread = self->spreads[row];
            scores[row] = spread >= 0 ? scores[row] / (spread + median) : useless;
        }
    }
    return BIOOPT_OK;
}

static bioopt_status take_turns(const ranker *self, size_t most, uint32_t *rows)
{
    for (size_t m = 0; m < self->machines; m++) {
        TRY(order_by_falling_score(self->scores + m * self->features, self->features, self->order));
        memcpy(self->leaders + m * most, self->order, most * sizeof *rows);
    }
    size_t count = 0;
    for (size_t rank = 0; count < most; rank++) {
        for (size_t m = 0; m < self->machines && count < most; m++) {
            const uint32_t row = self->leaders[m * most + rank];
            if (!self->taken[row]) {
                self->taken[row] = true;
                rows[count++] = row;
            }
        }
    }
    return BIOOPT_OK;
}

static bioopt_status rank(ranker *self, size_t threads, size_t most, uint32_t *rows, size_t *useful)
{
    TRY(ALLOC(self->spreads, self->features));
    TRY(ALLOC(self->scores, self->machines * self->features));
    TRY(ALLOC(self->order, self->features));
    TRY(ALLOC(self->leaders, self->machines * most));
    TRY(ALLOC(self->taken, self->features));
    const size_t tasks = (self->features + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    TRY(parallel_for(threads, tasks, measure_rows, self));
    TRY(divide_by_spreads(self, useful));
    *useful = MIN(*useful, most);
    return take_turns(self, most, rows);
}

bioopt_status rank_features(const training *train, size_t threads, size_t most, uint32_t *rows,
                            size_t *useful)
{
    ranker self = {
        .train = train,
        .features = train->data->rows.count,
        .machines = svm_machines(train->set.classes),
    };
    const bioopt_status status = rank(&self, threads, most, rows, useful);
    memory_free(self.spreads);
    memory_free(self.scores);
    memory_free(self.order);
    memory_free(self.leaders);
    memory_free(self.taken);
    return status;
}

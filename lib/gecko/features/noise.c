#include "gecko/features/noise.h"

#include "core/memory.h"
#include "gecko/study/rows.h"

enum {
    HIGHEST_FLOOR = 100,
    BINS = HIGHEST_FLOOR + 3, /* from 0, and two more to see the bend */
    COUNTS_PER_STRATUM = 1024
};

typedef struct {
    size_t samples; /* of the class, that have the feature */
    float count;    /* in the last of them */
} class_presence;

typedef struct {
    const training *train;
    class_presence *presence; /* for each worker, a cache line apart */
    size_t stride;
    size_t totals[STRATA];
    uint32_t histograms[STRATA][BINS];
} survey;

static bioopt_status tally_lone_counts(void *context, size_t stratum, size_t number,
                                       const sparse_row *row, size_t worker, bool *enough)
{
    (void)number;
    survey *self = context;
    const labelling *set = &self->train->set;
    class_presence *classes = self->presence + worker * self->stride;
    memset(classes, 0, set->classes * sizeof *classes);
    for (size_t i = 0; i < row->count; i++) {
        const size_t sample = self->train->sample_of[row->cells[i].column];
        if (sample < set->samples) {
            classes[set->labels[sample]].samples++;
            classes[set->labels[sample]].count = row->cells[i].value;
        }
    }
    for (size_t c = 0; c < set->classes; c++) {
        if (classes[c].samples == 1 && classes[c].count <= BINS - 1) {
            self->histograms[stratum][(size_t)ceilf(classes[c].count)]++;
            self->totals[stratum]++;
        }
    }
    *enough = self->totals[stratum] >= COUNTS_PER_STRATUM;
    return BIOOPT_OK;
}

/* The bend is sought after the peak, which is above 1 if reads come in duplicates. */
static size_t count_before_bend(const survey *self)
{
    int64_t frequencies[BINS] = {0};
    size_t peak = 0;
    for (size_t count = 1; count < BINS; count++) {
        for (size_t stratum = 0; stratum < STRATA; stratum++) {
            frequencies[count] += self->histograms[stratum][count];
        }
        peak = frequencies[count] > frequencies[peak] ? count : peak;
    }
    size_t before = 0;
    int64_t sharpest = 0;
    for (size_t count = peak; count <= HIGHEST_FLOOR; count++) {
        const int64_t bend =
            frequencies[count] - 2 * frequencies[count + 1] + frequencies[count + 2];
        if (bend > sharpest) {
            sharpest = bend;
            before = count;
        }
    }
    return before;
}

bioopt_status estimate_noise_floor(const training *train, double *floor)
{
    survey *self = NULL;
    TRY(ALLOC(self, 1));
    self->train = train;
    self->stride = train->set.classes + MEMORY_ALIGNMENT / sizeof(class_presence);
    bioopt_status status = ALLOC(self->presence, train->data->threads * self->stride);
    if (status == BIOOPT_OK) {
        status = rows_sample(train->data, NULL, tally_lone_counts, self);
    }
    *floor = (double)count_before_bend(self);
    memory_free(self->presence);
    memory_free(self);
    return status;
}

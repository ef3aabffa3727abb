#include "gecko/result/confounders.h"

#include "core/memory.h"

#include <string.h>

const char *const confounder_names[CONFOUNDERS] = {"batch", "depth", "read_length"};

typedef struct {
    const labelling *set;
    double *values;    /* [sample] */
    double *unit_sums; /* [unit][class] */
    double *sums;      /* [class] */
    double *scores;    /* [sample][class] */
    uint64_t *confusion;
} predictor;

static void sum_values(const predictor *self)
{
    const labelling *set = self->set;
    memset(self->sums, 0, set->classes * sizeof *self->sums);
    memset(self->unit_sums, 0, labelling_units(set) * set->classes * sizeof *self->unit_sums);
    for (size_t i = 0; i < set->samples; i++) {
        self->sums[set->labels[i]] += self->values[i];
        self->unit_sums[labelling_unit(set, i) * set->classes + set->labels[i]] += self->values[i];
    }
}

/* A class's mean value without the sample's own group. */
static double mean_of_others(const predictor *self, size_t sample, size_t class_index)
{
    const labelling *set = self->set;
    const size_t cell = labelling_unit(set, sample) * set->classes + class_index;
    const size_t own =
        set->group_count > 0 ? set->group_sizes[cell] : set->labels[sample] == class_index;
    return (self->sums[class_index] - self->unit_sums[cell]) /
           (double)(set->sizes[class_index] - own);
}

static bioopt_status measure_scores(const predictor *self, accuracy_figures *figures)
{
    const labelling *set = self->set;
    return measure_accuracy(self->scores, set->labels, set->samples, set->classes,
                            labelling_replicates(set), self->confusion, figures);
}

/* Leaving a sample out counts against its own class, so where classes are evenly matched the calls
 * are worse than chance. Always naming one class is then the better rule. */
static bioopt_status judge(const predictor *self, confounding *found)
{
    const labelling *set = self->set;
    const double chance = 1 / (double)set->classes;
    TRY(measure_scores(self, &found->figures));
    if (found->figures.balanced_accuracy < chance) {
        memset(self->scores, 0, set->samples * set->classes * sizeof *self->scores);
        TRY(measure_scores(self, &found->figures));
    }
    found->predicts = found->figures.low > chance;
    return BIOOPT_OK;
}

static bioopt_status predict_from_batches(const predictor *self, const roster *study,
                                          confounding *found)
{
    const labelling *set = self->set;
    for (uint32_t batch = 0; batch < study->batch_count; batch++) {
        for (size_t i = 0; i < set->samples; i++) {
            self->values[i] = study->batches[i] == batch;
        }
        sum_values(self);
        for (size_t i = 0; i < set->samples; i++) {
            for (size_t c = 0; study->batches[i] == batch && c < set->classes; c++) {
                self->scores[i * set->classes + c] = mean_of_others(self, i, c);
            }
        }
    }
    return study->batch_count > 0 ? judge(self, found) : BIOOPT_OK;
}

/* Each gives a positive measure of a column, or 0 if that is unknown. */
typedef double sample_measure(const cohort *data, size_t column);

static double depth_of(const cohort *data, size_t column)
{
    return data->library_sizes[column];
}

static double read_length_of(const cohort *data, size_t column)
{
    uint64_t reads = 0;
    uint64_t bases = 0;
    const bioopt_status status =
        bioopt_matrix_sample(data->matrix, column, NULL, &reads, &bases, NULL);
    return status == BIOOPT_OK && reads > 0 ? (double)bases / (double)reads : 0;
}

static double ratio_of_classes(const predictor *self)
{
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t c = 0; c < self->set->classes; c++) {
        lowest = MIN(lowest, self->sums[c] / (double)self->set->sizes[c]);
        highest = MAX(highest, self->sums[c] / (double)self->set->sizes[c]);
    }
    return exp(highest - lowest);
}

/* Values are relative to the first, so that equal ones sum to exactly 0 and rounding tells
 * nothing. */
static bioopt_status predict_from_measure(const predictor *self, const cohort *data,
                                          sample_measure *measure, confounding *found)
{
    const labelling *set = self->set;
    for (size_t i = 0; i < set->samples; i++) {
        self->values[i] =
            log(measure(data, data->column_of[i]) / measure(data, data->column_of[0]));
        if (!isfinite(self->values[i])) {
            return BIOOPT_OK;
        }
    }
    sum_values(self);
    for (size_t i = 0; i < set->samples; i++) {
        for (size_t c = 0; c < set->classes; c++) {
            self->scores[i * set->classes + c] =
                -fabs(self->values[i] - mean_of_others(self, i, c));
        }
    }
    found->ratio = ratio_of_classes(self);
    return judge(self, found);
}

static bioopt_status predict_from_each(predictor *self, const cohort *data, const roster *study,
                                       confounding *found)
{
    const labelling *set = self->set;
    TRY(ALLOC(self->values, set->samples));
    TRY(ALLOC(self->unit_sums, labelling_units(set) * set->classes));
    TRY(ALLOC(self->sums, set->classes));
    TRY(ALLOC(self->scores, set->samples * set->classes));
    TRY(ALLOC(self->confusion, set->classes * set->classes));
    TRY(predict_from_batches(self, study, &found[CONFOUNDER_BATCH]));
    TRY(predict_from_measure(self, data, depth_of, &found[CONFOUNDER_DEPTH]));
    return predict_from_measure(self, data, read_length_of, &found[CONFOUNDER_READ_LENGTH]);
}

bioopt_status confounders_measure(const cohort *data, const roster *study,
                                  confounding found[CONFOUNDERS])
{
    for (size_t i = 0; i < CONFOUNDERS; i++) {
        found[i] = (confounding){.ratio = NAN};
    }
    predictor self = {.set = &study->set};
    const bioopt_status status = predict_from_each(&self, data, study, found);
    memory_free(self.values);
    memory_free(self.unit_sums);
    memory_free(self.sums);
    memory_free(self.scores);
    memory_free(self.confusion);
    return status;
}

#include "gecko/result/outcome.h"

static bioopt_status make_room(outcome *self, const experiment *origin, size_t count)
{
    self->origin = origin;
    TRY(ALLOC(self->models, count));
    self->count = count;
    return BIOOPT_OK;
}

bioopt_status outcome_of_searches(outcome *self, const experiment *origin, scorer *judge)
{
    TRY(make_room(self, origin, origin->count));
    for (size_t i = 0; i < self->count; i++) {
        TRY(fitted_from_search(&self->models[i], &origin->searches.searches[i], judge,
                               &origin->study->classes));
    }
    return BIOOPT_OK;
}

bioopt_status outcome_of_ranks(outcome *self, const experiment *origin)
{
    TRY(make_room(self, origin, 1 + origin->study->folds - origin->first));
    for (size_t i = 0; i < self->count; i++) {
        TRY(fitted_from_ranks(&self->models[i], &origin->grounds.items[i].pool,
                              origin->entries[i].size, &origin->study->classes));
    }
    return BIOOPT_OK;
}

void outcome_clear(outcome *self)
{
    for (size_t i = 0; i < self->count; i++) {
        fitted_clear(&self->models[i]);
    }
    memory_free(self->models);
    *self = (outcome){0};
}

size_t outcome_sample_in_column(const outcome *self, size_t column)
{
    const name_list *given = &matrix_samples(self->origin->bench->data.matrix)->names;
    return names_find(&self->origin->study->samples, names_at(given, column));
}

bioopt_status outcome_predict(const outcome *self, const uint32_t *tested_by,
                              bioopt_prediction **prediction)
{
    const roster *study = self->origin->study;
    TRY(prediction_create(&study->classes, study->samples.count, prediction));
    bioopt_prediction *calls = *prediction;
    bool by_folds = false;
    for (size_t column = 0; column < self->origin->bench->data.samples; column++) {
        const size_t i = outcome_sample_in_column(self, column);
        if (i != NAME_ABSENT && tested_by[i] != ALWAYS_TRAINS) {
            const size_t index = calls->samples.count;
            TRY(prediction_add(calls, names_at(&study->samples, i), study->set.labels[i]));
            calls->unusual[index] =
                fitted_classify(&self->models[tested_by[i] - self->origin->first], i,
                                prediction_scores(calls, index));
            by_folds |= tested_by[i] > 0;
        }
    }
    return prediction_measure(calls, roster_design_effect(study, by_folds));
}

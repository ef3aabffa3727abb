#include "gecko/permutation.h"

#include "gecko/result/outcome.h"
#include "gecko/study/shuffle.h"

bioopt_status permutations_init(permutation_test *self, const workbench *bench, const roster *study)
{
    self->bench = bench;
    self->study = study;
    self->count = (size_t)bench->config.permutations;
    if (self->count == 0) {
        return BIOOPT_OK;
    }
    if (study->method == ESTIMATE_NONE) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "option permutations needs an estimate of accuracy, but %s",
                    study->too_few_to_estimate ? "there are too few samples for one"
                                               : "option test_fraction is 0");
    }
    TRY(shuffle_count_outcomes(study, &self->outcomes));
    self->count = self->outcomes < 2 ? 0 : self->count;
    return ALLOC(self->accuracies, self->count);
}

static void drop_trial(permutation_test *self)
{
    experiment_clear(&self->trial);
    roster_clear(&self->shuffled);
}

void permutations_clear(permutation_test *self)
{
    drop_trial(self);
    memory_free(self->accuracies);
    *self = (permutation_test){0};
}

void permutations_restart(permutation_test *self)
{
    drop_trial(self);
    self->done = 0;
}

static void end_trial(permutation_test *self, double accuracy)
{
    self->accuracies[self->done++] = (float)accuracy;
    grounds_discard(&self->trial.grounds, self->bench);
    drop_trial(self);
}

/* The labels were fit for a study, but with groups, a shuffle of them may by ill luck not be. */
static bioopt_status begin_trial(permutation_test *self)
{
    const bioopt_status status =
        shuffle_roster(self->study, &self->bench->config, self->done, &self->shuffled);
    if (status == BIOOPT_ERROR_INPUT ||
        (status == BIOOPT_OK && self->shuffled.method == ESTIMATE_NONE)) {
        end_trial(self, NAN);
        return BIOOPT_OK;
    }
    TRY(status);
    return experiment_init(&self->trial, self->bench, &self->shuffled, true);
}

static bioopt_status measure_trial(permutation_test *self)
{
    outcome models = {0};
    bioopt_prediction *calls = NULL;
    bioopt_status status = outcome_of_searches(&models, &self->trial, self->bench->judge);
    if (status == BIOOPT_OK) {
        status = outcome_predict(&models, self->shuffled.tested_by, &calls);
    }
    outcome_clear(&models);
    if (status == BIOOPT_OK) {
        end_trial(self, calls->figures.balanced_accuracy);
    }
    bioopt_prediction_destroy(calls);
    return status;
}

bioopt_status permutations_round(permutation_test *self, size_t generations, const bioopt_run *run,
                                 run_report *report)
{
    heat *searches = &self->trial.searches;
    report->stage = "permuting";
    report->fraction = heat_fraction(searches, generations, self->done, self->count);
    if (!self->trial.bench) {
        return begin_trial(self);
    }
    if (!experiment_is_ready(&self->trial)) {
        run_report unheard = {0};
        return experiment_prepare(&self->trial, run, &unheard);
    }
    return heat_is_over(searches, generations)
               ? measure_trial(self)
               : heat_run_generation(searches, self->bench->judge, run);
}

/* The true labels count as one of the shuffles, and ties and failures count against them. */
double permutations_p_value(const permutation_test *self, double accuracy)
{
    const double rounding = 1e-6;
    size_t as_good = 1;
    for (size_t i = 0; i < self->done; i++) {
        as_good += !(self->accuracies[i] < accuracy - rounding);
    }
    return self->done > 0 ? (double)as_good / (double)(self->done + 1) : NAN;
}

bioopt_status permutations_archive(permutation_test *self, archive *state)
{
    bool begun = self->trial.bench != NULL;
    archive_flag(state, &begun);
    archive_count(state, &self->done, self->count);
    archive_words(state, self->accuracies, self->done);
    if (begun && state->reading && self->done < self->count) {
        TRY(begin_trial(self));
    }
    return self->trial.bench ? experiment_archive(&self->trial, state) : BIOOPT_OK;
}

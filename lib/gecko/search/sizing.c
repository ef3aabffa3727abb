#include "gecko/search/sizing.h"

#include "gecko/result/fitted.h"
#include "gecko/streams.h"

#include <string.h>

static size_t call_count(const sizing *self)
{
    return (1 + self->study->folds) * self->bench->sizes.count * self->study->set.samples;
}

static uint32_t *calls_of(const sizing *self, size_t other_fold, size_t size_index)
{
    return self->calls +
           (other_fold * self->bench->sizes.count + size_index) * self->study->set.samples;
}

bioopt_status sizing_init(sizing *self, const workbench *bench, const roster *study, size_t first)
{
    self->bench = bench;
    self->study = study;
    const size_t folds = study->sizing_folds;
    TRY(ALLOC(self->calls, call_count(self)));
    TRY(ALLOC(self->trials, folds * folds));
    for (uint32_t a = 1; a <= folds; a++) {
        for (uint32_t b = first == 0 ? a : a + 1; b <= (study->folds > 0 ? folds : a); b++) {
            self->trials[self->count++] = (holdout){study->sizing_fold_of, {a, b}};
        }
    }
    return BIOOPT_OK;
}

void sizing_clear(sizing *self)
{
    heat_clear(&self->searches);
    grounds_clear(&self->grounds);
    memory_free(self->trials);
    memory_free(self->calls);
    *self = (sizing){0};
}

static bioopt_status begin_trial(sizing *self)
{
    const uint64_t seed = rng_split(rng_split(self->study->seed, STREAM_SIZING), self->done);
    TRY(grounds_make_room(&self->grounds, 1, (pool_demand){self->bench->demand.least, 1}));
    return grounds_add(&self->grounds, self->bench, self->study, self->trials[self->done], seed);
}

static bioopt_status begin_searches(sizing *self)
{
    const size_list *sizes = &self->bench->sizes;
    const ground *shared = &self->grounds.items[0];
    search_entry entries[MOST_SIZES];
    for (size_t i = 0; i < sizes->count; i++) {
        entries[i] = (search_entry){&shared->pool, sizes->values[i],
                                    rng_split(rng_split(shared->seed, STREAM_SIZES), i)};
    }
    return heat_begin(&self->searches, entries, sizes->count);
}

static void record_calls(const sizing *self, size_t size_index, fitted *model, double *scores)
{
    const holdout trial = self->trials[self->done];
    const bool lone = trial.folds[0] == trial.folds[1];
    for (size_t i = 0; i < self->study->set.samples; i++) {
        if (holdout_tests(trial, i)) {
            const uint32_t other = lone ? 0 : trial.folds[trial.fold_of[i] == trial.folds[0]];
            fitted_classify(model, i, scores);
            calls_of(self, other, size_index)[i] =
                (uint32_t)best_class(scores, self->study->set.classes);
        }
    }
}

static bioopt_status end_trial(sizing *self)
{
    double scores[MOST_CLASSES];
    for (size_t i = 0; i < self->searches.count; i++) {
        fitted model = {0};
        const bioopt_status status = fitted_from_search(&model, &self->searches.searches[i],
                                                        self->bench->judge, &self->study->classes);
        if (status == BIOOPT_OK) {
            record_calls(self, i, &model, scores);
        }
        fitted_clear(&model);
        TRY(status);
    }
    self->evaluations += self->searches.evaluations;
    self->done++;
    heat_clear(&self->searches);
    grounds_discard(&self->grounds, self->bench);
    return BIOOPT_OK;
}

bioopt_status sizing_round(sizing *self, const bioopt_run *run, run_report *report)
{
    const size_t generations = workbench_generations(self->bench);
    report->stage = "choosing the size";
    report->fraction = heat_fraction(&self->searches, generations, self->done, self->count);
    if (self->grounds.count == 0) {
        return begin_trial(self);
    }
    if (!grounds_are_ready(&self->grounds)) {
        return grounds_prepare(&self->grounds, self->bench, run);
    }
    if (self->searches.count == 0) {
        return begin_searches(self);
    }
    return heat_is_over(&self->searches, generations)
               ? end_trial(self)
               : heat_run_generation(&self->searches, self->bench->judge, run);
}

/* A selection that holds out batches is only a check, and takes the size of the delivered one. */
bioopt_status sizing_curve(const sizing *self, size_t selection, accuracy_figures curve[MOST_SIZES])
{
    const roster *study = self->study;
    const labelling *set = &study->set;
    const size_t own_fold = selection <= study->folds ? selection : 0;
    uint64_t *confusion = NULL;
    TRY(ALLOC(confusion, set->classes * set->classes));
    for (size_t s = 0; s < self->bench->sizes.count; s++) {
        memset(confusion, 0, set->classes * set->classes * sizeof *confusion);
        for (size_t i = 0; i < set->samples; i++) {
            const uint32_t fold = study->sizing_fold_of[i];
            confusion[set->labels[i] * set->classes + calls_of(self, own_fold, s)[i]] +=
                fold != NEVER_TRAINS && fold != own_fold;
        }
        curve[s] = summarise_confusion(confusion, set->classes, roster_design_effect(study, true));
    }
    memory_free(confusion);
    return BIOOPT_OK;
}

bioopt_status sizing_choose(const sizing *self, size_t selection, size_t *size)
{
    const size_list *sizes = &self->bench->sizes;
    accuracy_figures curve[MOST_SIZES] = {{0}};
    TRY(sizing_curve(self, selection, curve));
    size_t best = 0;
    for (size_t s = 1; s < sizes->count; s++) {
        best = curve[s].balanced_accuracy > curve[best].balanced_accuracy ? s : best;
    }
    size_t chosen = 0;
    while (curve[chosen].balanced_accuracy < curve[best].balanced_accuracy - curve[best].error) {
        chosen++;
    }
    *size = sizes->values[chosen];
    return BIOOPT_OK;
}

bioopt_status sizing_archive(sizing *self, archive *state)
{
    if (self->count == 0) {
        return BIOOPT_OK;
    }
    archive_count(state, &self->done, self->count);
    archive_number(state, &self->evaluations);
    archive_indices(state, self->calls, call_count(self), self->study->set.classes);
    return heat_archive(&self->searches, state);
}

#include "gecko/result/evidence.h"

#include "gecko/result/selection.h"

static bioopt_status try_top_features(evidence *self, const gecko_job *job, outcome *plain)
{
    TRY(outcome_of_ranks(plain, &job->main));
    TRY(names_add_all(&self->top_features, &plain->models[0].model->features));
    return job->study.method != ESTIMATE_NONE
               ? outcome_predict(plain, job->study.tested_by, &self->baseline)
               : BIOOPT_OK;
}

static bioopt_status gather_baseline(evidence *self, const gecko_job *job)
{
    outcome plain = {0};
    const bioopt_status status = try_top_features(self, job, &plain);
    outcome_clear(&plain);
    return status;
}

static bioopt_status gather_batches(evidence *self, const roster *study, const outcome *found)
{
    self->batch_count = study->batch_count;
    if (!study->batch_tested_by) {
        return BIOOPT_OK;
    }
    for (size_t i = 0; i < study->set.samples; i++) {
        self->untested_samples += study->batch_tested_by[i] == ALWAYS_TRAINS;
    }
    return self->untested_samples < study->set.samples
               ? outcome_predict(found, study->batch_tested_by, &self->by_batch)
               : BIOOPT_OK;
}

static bioopt_status gather_permutations(evidence *self, const permutation_test *test,
                                         const bioopt_prediction *held_out)
{
    self->permutations_wanted = test->count;
    self->permutations = test->done;
    self->p_value =
        held_out ? permutations_p_value(test, held_out->figures.balanced_accuracy) : NAN;
    TRY(ALLOC(self->shuffled_accuracies, test->done));
    for (size_t i = 0; i < test->done; i++) {
        self->shuffled_accuracies[i] = test->accuracies[i];
    }
    return BIOOPT_OK;
}

static bioopt_status gather_votes(evidence *self, const experiment *main, const fitted *delivered)
{
    const signature_list *finalists = &delivered->finalists;
    self->voting_runs = main->votes.done;
    self->elected = main->elected[0].count;
    TRY(ALLOC(self->votes, finalists->size));
    for (size_t j = 0; j < finalists->size; j++) {
        self->votes[j] = voting_tally(&main->votes, 0, &main->grounds.items[0].pool,
                                      main->elected[0].rows[signatures_at(finalists, 0)[j]]);
    }
    return BIOOPT_OK;
}

bioopt_status evidence_gather(evidence *self, const gecko_job *job, const outcome *found,
                              const contig_set *contigs, const bioopt_prediction *held_out)
{
    TRY(gather_baseline(self, job));
    TRY(gather_batches(self, &job->study, found));
    TRY(confounders_measure(&job->bench.data, &job->study, self->confounders));
    TRY(stability_measure(&self->chosen, found, contigs));
    TRY(gather_permutations(self, &job->permutations, held_out));
    if (job->main.sizes.count > 0) {
        self->sizes = job->bench.sizes;
        TRY(sizing_curve(&job->main.sizes, 0, self->size_curve));
    }
    return job->main.elected ? gather_votes(self, &job->main, &found->models[0]) : BIOOPT_OK;
}

void evidence_clear(evidence *self)
{
    names_clear(&self->top_features);
    bioopt_prediction_destroy(self->baseline);
    bioopt_prediction_destroy(self->by_batch);
    stability_clear(&self->chosen);
    memory_free(self->shuffled_accuracies);
    memory_free(self->votes);
    *self = (evidence){0};
}

bioopt_status bioopt_selection_baseline(const bioopt_selection *selection, const char **features,
                                        bioopt_prediction **prediction)
{
    REQUIRE_OUT(prediction);
    REQUIRE(selection);
    const evidence *self = &selection->checks;
    for (size_t j = 0; features && j < self->top_features.count; j++) {
        features[j] = names_at(&self->top_features, j);
    }
    *prediction = self->baseline ? prediction_retain(self->baseline) : NULL;
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_held_out_batches(const bioopt_selection *selection,
                                                bioopt_prediction **prediction)
{
    REQUIRE_OUT(prediction);
    REQUIRE(selection);
    *prediction = selection->checks.by_batch ? prediction_retain(selection->checks.by_batch) : NULL;
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_confounder(const bioopt_selection *selection, size_t index,
                                          const char **name, double *balanced_accuracy,
                                          int32_t *predicts)
{
    REQUIRE(selection);
    const confounding *found = index < CONFOUNDERS ? &selection->checks.confounders[index] : NULL;
    GIVE(name, found ? confounder_names[index] : NULL);
    GIVE(balanced_accuracy,
         found && found->figures.labelled > 0 ? found->figures.balanced_accuracy : NAN);
    GIVE(predicts, found && found->predicts);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_stability(const bioopt_selection *selection, size_t index,
                                         const char **feature, size_t *folds, size_t *contig_folds)
{
    REQUIRE(selection);
    const stability *chosen = &selection->checks.chosen;
    const bool listed = index < chosen->features.count;
    GIVE(feature, listed ? names_at(&chosen->features, index) : NULL);
    GIVE(folds, listed ? chosen->tallies[index].folds : 0);
    GIVE(contig_folds, listed ? chosen->tallies[index].contig_folds : 0);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_size_curve(const bioopt_selection *selection, size_t index,
                                          size_t *size, double *balanced_accuracy, double *low,
                                          double *high)
{
    REQUIRE(selection);
    const evidence *self = &selection->checks;
    const bool listed = index < self->sizes.count;
    GIVE(size, listed ? self->sizes.values[index] : 0);
    GIVE(balanced_accuracy, listed ? self->size_curve[index].balanced_accuracy : NAN);
    GIVE(low, listed ? self->size_curve[index].low : NAN);
    GIVE(high, listed ? self->size_curve[index].high : NAN);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_permutations(const bioopt_selection *selection, size_t *count,
                                            double *p_value, double *accuracies)
{
    REQUIRE(selection);
    const evidence *self = &selection->checks;
    GIVE(count, self->permutations);
    GIVE(p_value, self->p_value);
    for (size_t i = 0; accuracies && i < self->permutations; i++) {
        accuracies[i] = self->shuffled_accuracies[i];
    }
    return BIOOPT_OK;
}

/* Making a result from a run: choose among each search's finalists, fit the models, and classify
 * the samples that each search did not see. The run itself is left as it was. */
#include "gecko/result/selection.h"

#include "gecko/model/familiarity.h"

#include <string.h>

typedef struct {
    const gecko_job *job;
    bioopt_selection *result;
    scorer *judge;
    outcome found;
    const search *delivered;
    uint32_t *name_of; /* for each of its candidates, the number in result->features plus 1 */
} builder;

static void builder_clear(builder *self)
{
    outcome_clear(&self->found);
    scorer_destroy(self->judge);
    memory_free(self->name_of);
}

static bioopt_status fit_models(builder *self)
{
    const gecko_job *job = self->job;
    /* The final costs about three generations, which someone who cancels a search will not wait
     * for. Shuffled labels have had theirs, so then the true ones must too. */
    if (self->result->stop != BIOOPT_STOP_CANCELLED || job->permutations.done > 0) {
        TRY(scorer_create(job->bench.config.threads, &self->judge));
    }
    TRY(outcome_of_searches(&self->found, &job->main, self->judge));
    bioopt_model *model = self->found.models[0].model;
    self->result->model = model_retain(model);
    return familiarity_find_landmarks(model, self->delivered->pool->train);
}

static bioopt_status record_abundances(const builder *self)
{
    const roster *study = &self->job->study;
    const cohort *data = &self->job->bench.data;
    const fitted *signature = &self->found.models[0];
    const size_t size = signature->finalists.size;
    const value_scale plain = {.kind = data->kind};
    bioopt_selection *result = self->result;
    TRY(bioopt_sheet_create(&result->labels));
    TRY(ALLOC(result->abundances, study->samples.count * size));
    double *next = result->abundances;
    for (size_t column = 0; column < data->samples; column++) {
        const size_t i = outcome_sample_in_column(&self->found, column);
        if (i == NAME_ABSENT) {
            continue;
        }
        TRY(bioopt_sheet_add_sample(result->labels, names_at(&study->samples, i),
                                    names_at(&study->classes, study->set.labels[i])));
        const double library_size = fitted_fetch(signature, i);
        for (size_t j = 0; j < size; j++) {
            *next++ = scale_value(plain, signature->raw[j], library_size);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status record_totals(bioopt_selection *result, const bioopt_matrix *matrix)
{
    if (!matrix->totals) {
        return BIOOPT_OK;
    }
    TRY(ALLOC(result->totals, result->samples));
    for (size_t i = 0; i < result->samples; i++) {
        const char *name = names_at(&result->labels->names, i);
        result->totals[i] = matrix->totals[names_find(&matrix_samples(matrix)->names, name)];
    }
    return BIOOPT_OK;
}

/* Copies a list, turning ranks into the numbers of names. */
static bioopt_status name_signatures(const builder *self, const signature_list *ranked,
                                     signature_list *named)
{
    uint32_t renamed[LARGEST_SIZE];
    named->size = ranked->size;
    for (size_t i = 0; i < ranked->count; i++) {
        for (size_t j = 0; j < ranked->size; j++) {
            const uint32_t rank = signatures_at(ranked, i)[j];
            if (self->name_of[rank] == 0) {
                TRY(cohort_name_row(&self->job->bench.data, self->delivered->pool->rows[rank],
                                    &self->result->features, NULL));
                self->name_of[rank] = (uint32_t)self->result->features.count;
            }
            renamed[j] = self->name_of[rank] - 1;
        }
        TRY(signatures_add(named, renamed, ranked->scores[i]));
    }
    return BIOOPT_OK;
}

/* Where a run worked, and in how much memory, is no part of what it found. */
static bioopt_status record_options(bioopt_selection *result, const gecko_config *config)
{
    TRY(options_clone(config->options, &result->options));
    for (size_t i = 0; i < resource_options.count; i++) {
        TRY(bioopt_options_set(result->options, resource_options.specs[i].name, NULL));
    }
    return BIOOPT_OK;
}

static bioopt_status record_facts(bioopt_selection *result, const gecko_job *job)
{
    const ground *delivered = &job->main.grounds.items[0];
    result->evaluations = experiment_evaluations(&job->main);
    result->samples = job->study.samples.count;
    result->training_samples = delivered->train.set.samples;
    result->candidates = delivered->pool.count;
    result->groups = job->study.set.group_count;
    result->method = job->study.method;
    result->folds = job->study.folds;
    return record_options(result, &job->bench.config);
}

static bioopt_status build(builder *self, const bioopt_run *run)
{
    const gecko_job *job = self->job;
    self->delivered = &job->main.searches.searches[0];
    TRY(ALLOC(self->name_of, self->delivered->pool->count));
    TRY(ALLOC(self->result, 1));
    bioopt_selection *result = self->result;
    TRY(bioopt_run_state(run, &result->stop, NULL, NULL, NULL, NULL));
    TRY(record_facts(result, job));
    TRY(fit_models(self));
    const signature_list *finalists = &self->found.models[0].finalists;
    TRY(name_signatures(self, finalists, &result->finalists));
    TRY(name_signatures(self, &self->delivered->winners, &result->history));
    TRY(contigs_init(&result->contigs, self->delivered->pool, signatures_at(finalists, 0),
                     finalists->size));
    TRY(record_abundances(self));
    TRY(record_totals(result, job->bench.data.matrix));
    if (job->study.method != ESTIMATE_NONE) {
        TRY(outcome_predict(&self->found, job->study.tested_by, &result->held_out));
    }
    TRY(evidence_gather(&result->checks, job, &self->found, &result->contigs, result->held_out));
    return selection_add_warnings(result, job);
}

bioopt_status bioopt_gecko_result(const bioopt_run *run, bioopt_selection **selection)
{
    REQUIRE_OUT(selection);
    builder self = {0};
    TRY(gecko_job_of(run, &self.job));
    const bioopt_status status = build(&self, run);
    builder_clear(&self);
    if (status == BIOOPT_OK) {
        *selection = self.result;
    } else {
        bioopt_selection_destroy(self.result);
    }
    return status;
}

void bioopt_selection_destroy(bioopt_selection *selection)
{
    if (!selection) {
        return;
    }
    bioopt_options_destroy(selection->options);
    bioopt_model_destroy(selection->model);
    names_clear(&selection->features);
    signatures_clear(&selection->finalists);
    signatures_clear(&selection->history);
    contigs_clear(&selection->contigs);
    bioopt_sheet_destroy(selection->labels);
    memory_free(selection->abundances);
    memory_free(selection->totals);
    bioopt_prediction_destroy(selection->held_out);
    evidence_clear(&selection->checks);
    names_clear(&selection->warnings);
    memory_free(selection);
}

double selection_class_mean(const bioopt_selection *selection, size_t feature, size_t class_index)
{
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < selection->samples; i++) {
        const char *class_name = selection->labels->samples[i].class_name;
        if (names_find(&selection->model->classes, class_name) == class_index) {
            sum += selection->abundances[i * selection->finalists.size + feature];
            count++;
        }
    }
    return sum / count;
}

bioopt_status bioopt_selection_model(const bioopt_selection *selection, bioopt_model **model)
{
    REQUIRE_OUT(model);
    REQUIRE(selection);
    *model = model_retain(selection->model);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_held_out(const bioopt_selection *selection,
                                        bioopt_prediction **prediction)
{
    REQUIRE_OUT(prediction);
    REQUIRE(selection);
    *prediction = selection->held_out ? prediction_retain(selection->held_out) : NULL;
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_shape(const bioopt_selection *selection, size_t *size,
                                     size_t *signatures, size_t *generations, uint64_t *evaluations)
{
    REQUIRE(selection);
    GIVE(size, selection->finalists.size);
    GIVE(signatures, selection->finalists.count);
    GIVE(generations, selection->history.count);
    GIVE(evaluations, selection->evaluations);
    return BIOOPT_OK;
}

static void give_signature(const bioopt_selection *selection, const signature_list *list,
                           size_t index, const char **features, double *fitness, double *accuracy)
{
    for (size_t j = 0; features && j < list->size; j++) {
        features[j] = names_at(&selection->features, signatures_at(list, index)[j]);
    }
    GIVE(fitness, list->scores[index].fitness);
    GIVE(accuracy, list->scores[index].accuracy);
}

bioopt_status bioopt_selection_signature(const bioopt_selection *selection, size_t index,
                                         const char **features, double *fitness,
                                         double *inner_accuracy)
{
    REQUIRE(selection && index < selection->finalists.count);
    give_signature(selection, &selection->finalists, index, features, fitness, inner_accuracy);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_generation(const bioopt_selection *selection, size_t index,
                                          const char **features, double *fitness,
                                          double *inner_accuracy, double *mean_fitness)
{
    REQUIRE(selection && index < selection->history.count);
    give_signature(selection, &selection->history, index, features, fitness, inner_accuracy);
    GIVE(mean_fitness, selection->history.scores[index].mean_fitness);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_contig(const bioopt_selection *selection, size_t feature,
                                      const char **contig)
{
    REQUIRE(selection && feature < selection->finalists.size && contig);
    *contig = selection->contigs.count > 0 ? contig_of(&selection->contigs, feature) : NULL;
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_redundant(const bioopt_selection *selection, size_t feature,
                                         size_t index, const char **name)
{
    REQUIRE(selection && feature < selection->finalists.size && name);
    const contig_set *contigs = &selection->contigs;
    const name_list *names = contigs->count > 0 ? &contigs->features[feature].redundant : NULL;
    *name = names && index < names->count ? names_at(names, index) : NULL;
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_samples(const bioopt_selection *selection, bioopt_sheet **sheet)
{
    REQUIRE_OUT(sheet);
    REQUIRE(selection);
    return sheet_copy(selection->labels, sheet);
}

bioopt_status bioopt_selection_abundances(const bioopt_selection *selection, double *values)
{
    REQUIRE(selection && values);
    memcpy(values, selection->abundances,
           selection->samples * selection->finalists.size * sizeof *values);
    return BIOOPT_OK;
}

bioopt_status bioopt_selection_warning(const bioopt_selection *selection, size_t index,
                                       const char **text)
{
    REQUIRE(selection && text);
    *text = index < selection->warnings.count ? names_at(&selection->warnings, index) : NULL;
    return BIOOPT_OK;
}

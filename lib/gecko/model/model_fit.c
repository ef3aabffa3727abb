/* Fitting the model that is delivered: an SVM by liblinear, a forest or a network. None gets noise.
 */
#include "gecko/model/familiarity.h"
#include "ml/liblinear.h"

static const double tolerance = 1e-8;

static bioopt_status describe(bioopt_model *model, const candidate_pool *pool,
                              const uint32_t *members, size_t size, const name_list *classes)
{
    const cohort *data = pool->train->data;
    for (size_t j = 0; j < size; j++) {
        TRY(cohort_name_row(data, pool->rows[members[j]], &model->features, NULL));
    }
    TRY(names_add_all(&model->classes, classes));
    model->kmers = data->kmers;
    model->scale = pool->train->scale;
    model->scaling = pool->config->scaling;
    const name_list *table = matrix_table_features(data->matrix);
    if (table) {
        model->table = (table_origin){table->count, feature_fingerprint(table), data->guess.kind,
                                      data->sizes_are_totals};
    }
    return model_make_room(model);
}

/* Fills the moments, and a row of scaled values for each sample. */
static bioopt_status gather_values(bioopt_model *model, const candidate_pool *pool,
                                   const uint32_t *members, float *values, float *column)
{
    const size_t samples = pool->train->set.samples;
    const size_t features = model->features.count;
    for (size_t j = 0; j < features; j++) {
        TRY(training_values(pool->train, pool->rows[members[j]], column));
        model->moments[j] = moments_of(column, samples);
        for (size_t i = 0; i < samples; i++) {
            values[i * features + j] = column[i];
        }
    }
    return BIOOPT_OK;
}

/* The SVM is fitted to emphasised inputs, as in the search. Its weights then take the emphasis
 * over, so that the model's inputs are plainly standardised. */
static bioopt_status fit_weights(bioopt_model *model, const candidate_pool *pool, float *values)
{
    const size_t features = model->features.count;
    for (size_t cell = 0; cell < pool->train->set.samples * features; cell++) {
        values[cell] *= (float)candidates_emphasis(pool, model->moments[cell % features].deviation);
    }
    const svm_data data = {
        .values = values,
        .features = features,
        .sample_stride = features,
        .feature_stride = 1,
        .set = &pool->train->set,
    };
    liblinear solver = {0};
    bioopt_status status = liblinear_open(&solver);
    if (status == BIOOPT_OK) {
        status = liblinear_fit(&solver, &data, pool->config->svm, tolerance, model->weights);
    }
    liblinear_close(&solver);
    for (size_t m = 0; m < svm_machines(model->classes.count); m++) {
        for (size_t j = 0; j < features; j++) {
            model->weights[m * (features + 1) + j] *=
                candidates_emphasis(pool, model->moments[j].deviation);
        }
    }
    return status;
}

static bioopt_status fit_trees(bioopt_model *model, const candidate_pool *pool, const float *values)
{
    forest_data data = {pool->config->forest, (uint64_t)pool->config->limits.seed,
                        &pool->train->set, values, model->features.count};
    data.settings.trees = pool->config->model_trees;
    return forest_fit(&model->trees, &data, model->importances);
}

static bioopt_status fit_network(bioopt_model *model, const candidate_pool *pool,
                                 const float *values)
{
    perceptron_data data = {
        .settings = pool->config->network,
        .seed = (uint64_t)pool->config->limits.seed,
        .set = &pool->train->set,
        .values = values,
        .features = model->features.count,
        .sample_stride = model->features.count,
        .feature_stride = 1,
        .train_size = pool->train->set.samples,
    };
    data.settings.steps = pool->config->model_steps;
    return perceptron_fit(&model->network, &data, model->importances);
}

static bioopt_status fit_classifier(bioopt_model *model, const candidate_pool *pool, float *values)
{
    for (size_t i = 0; i < pool->train->set.samples; i++) {
        model_inputs(model, values + i * model->features.count);
    }
    model->classifier = pool->config->classifier;
    if (model->classifier == CLASSIFIER_NETWORK) {
        return fit_network(model, pool, values);
    }
    return model->classifier == CLASSIFIER_FOREST ? fit_trees(model, pool, values)
                                                  : fit_weights(model, pool, values);
}

bioopt_status model_fit(const candidate_pool *pool, const uint32_t *members, size_t size,
                        const name_list *classes, bioopt_model **model)
{
    TRY(ALLOC(*model, 1));
    TRY(describe(*model, pool, members, size, classes));
    const size_t samples = pool->train->set.samples;
    const size_t cells = samples * (*model)->features.count;
    float *values = NULL;
    TRY(ALLOC(values, cells + samples));
    bioopt_status status = gather_values(*model, pool, members, values, values + cells);
    if (status == BIOOPT_OK) {
        familiarity_learn(*model, pool->train, values);
        status = fit_classifier(*model, pool, values);
    }
    memory_free(values);
    return status;
}

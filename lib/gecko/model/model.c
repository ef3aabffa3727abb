#include "gecko/model/model.h"

#include "gecko/model/familiarity.h"

#include <string.h>

static const char *const classifier_names[] = {
    [CLASSIFIER_SVM] = "svm", [CLASSIFIER_FOREST] = "forest", [CLASSIFIER_NETWORK] = "network"};

bioopt_status model_make_room(bioopt_model *model)
{
    const size_t features = model->features.count;
    const size_t classes = model->classes.count;
    TRY(ALLOC(model->moments, features));
    TRY(ALLOC(model->weights, svm_machines(classes) * (features + 1)));
    TRY(ALLOC(model->importances, features));
    return ALLOC(model->known.centres, classes * features);
}

bioopt_model *model_retain(const bioopt_model *model)
{
    bioopt_model *shared = (bioopt_model *)model;
    owners_add(&shared->holders);
    return shared;
}

void bioopt_model_destroy(bioopt_model *model)
{
    if (!model || !owners_drop(&model->holders)) {
        return;
    }
    names_clear(&model->features);
    names_clear(&model->classes);
    memory_free(model->moments);
    memory_free(model->weights);
    forest_clear(&model->trees);
    perceptron_clear(&model->network);
    memory_free(model->importances);
    memory_free(model->known.centres);
    names_clear(&model->known.landmarks);
    memory_free(model->known.landmark_ranges);
    memory_free(model);
}

void model_inputs(const bioopt_model *model, float *values)
{
    double length = 0;
    for (size_t j = 0; j < model->features.count; j++) {
        length = hypot(length, values[j]);
    }
    const moments unit_length = {0, length > 0 ? length : 1};
    for (size_t j = 0; j < model->features.count; j++) {
        values[j] = standardise(
            model->scaling == SCALING_STANDARD ? model->moments[j] : unit_length, values[j]);
    }
}

static void decide(const bioopt_model *model, const float *inputs, double *scores)
{
    const size_t features = model->features.count;
    const size_t classes = model->classes.count;
    for (size_t machine = 0; machine < svm_machines(classes); machine++) {
        const double *weights = model->weights + machine * (features + 1);
        double decision = weights[features];
        for (size_t j = 0; j < features; j++) {
            decision += weights[j] * inputs[j];
        }
        scores[svm_positive_class(classes, machine)] = decision;
    }
    if (classes == 2) {
        scores[0] = -scores[1];
    }
}

bioopt_status model_ready(const bioopt_model *model, network_pass *pass)
{
    return model->classifier == CLASSIFIER_NETWORK ? perceptron_ready(&model->network, pass)
                                                   : BIOOPT_OK;
}

uint32_t model_classify(const bioopt_model *model, network_pass *pass, float *raw,
                        double library_size, double *scores)
{
    for (size_t j = 0; j < model->features.count; j++) {
        raw[j] = scale_value(model->scale, raw[j], library_size);
    }
    const uint32_t unusual = familiarity_check(model, raw, library_size);
    model_inputs(model, raw);
    if (model->classifier == CLASSIFIER_FOREST) {
        forest_classify(&model->trees, raw, model->classes.count, scores);
    } else if (model->classifier == CLASSIFIER_NETWORK) {
        perceptron_classify(&model->network, pass, raw, scores);
    } else {
        decide(model, raw, scores);
    }
    return unusual;
}

model_column model_column_at(const bioopt_model *model, size_t index)
{
    const size_t classes = model->classes.count;
    if (model->classifier != CLASSIFIER_SVM) {
        return (model_column){"importance", "", index == 0 ? model->importances : NULL};
    }
    if (index >= svm_machines(classes)) {
        return (model_column){0};
    }
    return (model_column){"weight_", names_at(&model->classes, svm_positive_class(classes, index)),
                          model->weights + index * (model->features.count + 1)};
}

bioopt_status bioopt_model_shape(const bioopt_model *model, size_t *features, size_t *classes)
{
    REQUIRE(model);
    GIVE(features, model->features.count);
    GIVE(classes, model->classes.count);
    return BIOOPT_OK;
}

bioopt_status bioopt_model_feature(const bioopt_model *model, size_t index, const char **name)
{
    REQUIRE(model && name && index < model->features.count);
    *name = names_at(&model->features, index);
    return BIOOPT_OK;
}

bioopt_status bioopt_model_class(const bioopt_model *model, size_t index, const char **name)
{
    REQUIRE(model && name && index < model->classes.count);
    *name = names_at(&model->classes, index);
    return BIOOPT_OK;
}

bioopt_status bioopt_model_input(const bioopt_model *model, const char **values, int32_t *k,
                                 int32_t *stranded)
{
    REQUIRE(model);
    GIVE(values, value_kind_name(model->scale.kind));
    GIVE(k, (int32_t)model->kmers.k);
    GIVE(stranded, model->kmers.stranded);
    return BIOOPT_OK;
}

bioopt_status bioopt_model_classifier(const bioopt_model *model, const char **name)
{
    REQUIRE(model && name);
    *name = classifier_names[model->classifier];
    return BIOOPT_OK;
}

bioopt_status bioopt_model_importances(const bioopt_model *model, double *importances)
{
    REQUIRE(model && importances);
    if (model->classifier == CLASSIFIER_SVM) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "this model is an SVM: it has weights, not importances");
    }
    memcpy(importances, model->importances, model->features.count * sizeof *importances);
    return BIOOPT_OK;
}

bioopt_status bioopt_model_weights(const bioopt_model *model, double *weights)
{
    REQUIRE(model && weights);
    if (model->classifier != CLASSIFIER_SVM) {
        return FAIL(BIOOPT_ERROR_ARGUMENT, "this model is a %s: it has importances, not weights",
                    classifier_names[model->classifier]);
    }
    const size_t width = model->features.count + 1;
    const size_t classes = model->classes.count;
    for (size_t c = 0; c < classes; c++) {
        const double *own = model->weights + (classes == 2 ? 0 : c * width);
        for (size_t j = 0; j < width; j++) {
            weights[c * width + j] = classes == 2 && c == 0 ? -own[j] : own[j];
        }
    }
    return BIOOPT_OK;
}

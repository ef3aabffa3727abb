#include "gecko/model/prediction.h"

#include <string.h>

bioopt_status prediction_create(const name_list *classes, size_t samples,
                                bioopt_prediction **prediction)
{
    TRY(ALLOC(*prediction, 1));
    bioopt_prediction *self = *prediction;
    TRY(names_add_all(&self->classes, classes));
    TRY(ALLOC(self->scores, samples * classes->count));
    TRY(ALLOC(self->truth, samples));
    TRY(ALLOC(self->unusual, samples));
    return ALLOC(self->confusion, classes->count * classes->count);
}

bioopt_prediction *prediction_retain(const bioopt_prediction *prediction)
{
    bioopt_prediction *shared = (bioopt_prediction *)prediction;
    owners_add(&shared->holders);
    return shared;
}

void bioopt_prediction_destroy(bioopt_prediction *prediction)
{
    if (!prediction || !owners_drop(&prediction->holders)) {
        return;
    }
    names_clear(&prediction->classes);
    names_clear(&prediction->samples);
    memory_free(prediction->scores);
    memory_free(prediction->truth);
    memory_free(prediction->unusual);
    memory_free(prediction->confusion);
    memory_free(prediction);
}

bioopt_status prediction_add(bioopt_prediction *prediction, const char *sample, uint32_t truth)
{
    prediction->truth[prediction->samples.count] = truth;
    return names_add(&prediction->samples, sample, NULL);
}

bioopt_status prediction_measure(bioopt_prediction *prediction, double design_effect)
{
    return measure_accuracy(prediction->scores, prediction->truth, prediction->samples.count,
                            prediction->classes.count, design_effect, prediction->confusion,
                            &prediction->figures);
}

bioopt_status bioopt_prediction_shape(const bioopt_prediction *prediction, size_t *samples,
                                      size_t *classes, size_t *labelled)
{
    REQUIRE(prediction);
    GIVE(samples, prediction->samples.count);
    GIVE(classes, prediction->classes.count);
    GIVE(labelled, prediction->figures.labelled);
    return BIOOPT_OK;
}

bioopt_status bioopt_prediction_class(const bioopt_prediction *prediction, size_t index,
                                      const char **name)
{
    REQUIRE(prediction && name && index < prediction->classes.count);
    *name = names_at(&prediction->classes, index);
    return BIOOPT_OK;
}

bioopt_status bioopt_prediction_sample(const bioopt_prediction *prediction, size_t index,
                                       const char **name, int32_t *called, int32_t *truth,
                                       uint32_t *unusual, double *scores)
{
    REQUIRE(prediction && index < prediction->samples.count);
    const double *own = prediction_scores(prediction, index);
    GIVE(name, names_at(&prediction->samples, index));
    GIVE(called, (int32_t)best_class(own, prediction->classes.count));
    GIVE(truth, prediction->truth[index] == LABEL_UNKNOWN ? -1 : (int32_t)prediction->truth[index]);
    GIVE(unusual, prediction->unusual[index]);
    if (scores) {
        memcpy(scores, own, prediction->classes.count * sizeof *scores);
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_prediction_accuracy(const bioopt_prediction *prediction, double *accuracy,
                                         double *balanced_accuracy, double *low, double *high,
                                         double *auc)
{
    REQUIRE(prediction);
    GIVE(accuracy, prediction->figures.accuracy);
    GIVE(balanced_accuracy, prediction->figures.balanced_accuracy);
    GIVE(low, prediction->figures.low);
    GIVE(high, prediction->figures.high);
    GIVE(auc, prediction->figures.auc);
    return BIOOPT_OK;
}

bioopt_status bioopt_prediction_confusion(const bioopt_prediction *prediction, uint64_t *counts)
{
    REQUIRE(prediction && counts);
    const size_t classes = prediction->classes.count;
    memcpy(counts, prediction->confusion, classes * classes * sizeof *counts);
    return BIOOPT_OK;
}

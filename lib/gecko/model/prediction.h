/* The inside of a prediction: scores for samples, whether new ones or held-out ones. */
#pragma once

#include "core/memory.h"
#include "core/names.h"
#include "io/json.h"
#include "ml/metrics.h"

#include <bioopt/model.h>

struct bioopt_prediction {
    owners holders;
    name_list classes;
    name_list samples;
    double *scores;    /* [sample][class] */
    uint32_t *truth;   /* a class, or LABEL_UNKNOWN */
    uint32_t *unusual; /* BIOOPT_UNUSUAL bits */
    uint64_t *confusion;
    accuracy_figures figures;
};

/* An empty one, with room for `samples`. The caller destroys it, even after a failure. */
CHECKED bioopt_status prediction_create(const name_list *classes, size_t samples,
                                        bioopt_prediction **prediction);
bioopt_prediction *prediction_retain(const bioopt_prediction *prediction);

/* Adds a sample at the end, for the caller to fill its scores and bits. */
CHECKED bioopt_status prediction_add(bioopt_prediction *prediction, const char *sample,
                                     uint32_t truth);

static inline double *prediction_scores(const bioopt_prediction *prediction, size_t sample)
{
    return prediction->scores + sample * prediction->classes.count;
}

/* Fills the figures, once every sample is in. */
CHECKED bioopt_status prediction_measure(bioopt_prediction *prediction, double design_effect);

/* Parts of reports, in prediction_report.c. */
void prediction_put_accuracy(json_writer *json, const bioopt_prediction *prediction);
void prediction_print_accuracy(bioopt_buffer *text, const bioopt_prediction *prediction);

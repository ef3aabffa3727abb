/* The inside of a model. */
#pragma once

#include "core/memory.h"
#include "gecko/features/candidates.h"
#include "ml/forest.h"
#include "ml/moments.h"

#include <bioopt/model.h>

/* Of a feature in the training samples: counts per million, or a table's own values. */
typedef struct {
    double low;
    double high;
} landmark_range;

/* The table that a model was trained on. `features` is 0 for k-mer counts. */
typedef struct {
    size_t features;
    uint64_t fingerprint;
    value_kind looked_like;
    bool sizes_are_totals; /* which then hold only for the same set of features */
} table_origin;

/* What the training samples looked like, to tell when a new one is unlike them. */
typedef struct {
    double *centres;       /* [class][feature]: mean standardised values */
    double distance_limit; /* from the nearest centre */
    double least_library_size;
    name_list landmarks;
    landmark_range *landmark_ranges;
} familiarity;

struct bioopt_model {
    owners holders;
    name_list features;
    name_list classes;
    kmer_spec kmers; /* k is 0 for a table */
    value_scale scale;
    table_origin table;
    feature_scaling scaling;
    moments *moments; /* [feature] */
    classifier_kind classifier;
    double *weights; /* an SVM's: [machine][feature + 1] */
    forest trees;
    perceptron network;
    double *importances; /* a forest's or a network's: [feature] */
    familiarity known;
};

/* Sizes the arrays for the model's features and classes. */
CHECKED bioopt_status model_make_room(bioopt_model *model);

bioopt_model *model_retain(const bioopt_model *model);

/* Fits a model to `size` of a pool's features. The caller destroys it, even after a failure. */
CHECKED bioopt_status model_fit(const candidate_pool *pool, const uint32_t *members, size_t size,
                                const name_list *classes, bioopt_model **model);

/* Turns one sample's scaled values into what the classifier takes, in place. */
void model_inputs(const bioopt_model *model, float *values);

/* What a table can say of the features: a column of weights for each of an SVM's machines, or one
 * of importances. */
typedef struct {
    const char *prefix; /* these two make its heading */
    const char *class_name;
    const double *values; /* [feature]; NULL past the last column */
} model_column;

model_column model_column_at(const bioopt_model *model, size_t index);

/* Readies the workspace that model_classify() needs in one thread. */
CHECKED bioopt_status model_ready(const bioopt_model *model, network_pass *pass);

/* Classifies one sample, using up its numbers. Fills a score for each class, and returns the
 * BIOOPT_UNUSUAL bits, apart from that for content. */
uint32_t model_classify(const bioopt_model *model, network_pass *pass, float *raw,
                        double library_size, double *scores);

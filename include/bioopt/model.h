/* A model classifies samples by a few features. It stores everything that shapes their values, so a
 * sample gets the same scores alone or in any cohort. Models and predictions never change. */
#ifndef BIOOPT_MODEL_H
#define BIOOPT_MODEL_H

#include <bioopt/matrix.h>
#include <bioopt/run.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bioopt_model bioopt_model;

/* Reads a model.json, from a file or from memory. */
BIOOPT_CHECKED bioopt_status bioopt_model_read(const char *path, bioopt_model **model);
BIOOPT_CHECKED bioopt_status bioopt_model_parse(const void *bytes, size_t size,
                                                bioopt_model **model);
BIOOPT_API void bioopt_model_destroy(bioopt_model *model);

/* Writes a model.json, to a file or to memory. */
BIOOPT_CHECKED bioopt_status bioopt_model_save(const bioopt_model *model, const char *path);
BIOOPT_CHECKED bioopt_status bioopt_model_encode(const bioopt_model *model, bioopt_buffer **bytes);

BIOOPT_CHECKED bioopt_status bioopt_model_shape(const bioopt_model *model, size_t *features,
                                                size_t *classes);
BIOOPT_CHECKED bioopt_status bioopt_model_feature(const bioopt_model *model, size_t index,
                                                  const char **name);

/* Classes are numbered in the byte order of their names. */
BIOOPT_CHECKED bioopt_status bioopt_model_class(const bioopt_model *model, size_t index,
                                                const char **name);

/* What it was trained on: "counts", "normalised" or "log" values; and for k-mers that it counted
 * itself their length, which is otherwise 0. */
BIOOPT_CHECKED bioopt_status bioopt_model_input(const bioopt_model *model, const char **values,
                                                int32_t *k, int32_t *stranded);

/* "svm", "forest" or "network". */
BIOOPT_CHECKED bioopt_status bioopt_model_classifier(const bioopt_model *model, const char **name);

/* Of an SVM: fills a row for each class, with a weight for each scaled feature and then the
 * intercept. */
BIOOPT_CHECKED bioopt_status bioopt_model_weights(const bioopt_model *model, double *weights);

/* Fills each feature's share of a forest's fall in Gini impurity, or of the rise in a network's
 * loss when each feature in turn is held at its mean. */
BIOOPT_CHECKED bioopt_status bioopt_model_importances(const bioopt_model *model,
                                                      double *importances);

/* What a model says about some samples, and how right it is where their classes are known. */
typedef struct bioopt_prediction bioopt_prediction;

/* The ways in which a sample can be unlike the training data, as bits. */
enum {
    BIOOPT_UNUSUAL_VALUES = 1,  /* its signature lies far from every class */
    BIOOPT_UNUSUAL_CONTENT = 2, /* most of its other features are missing or out of range */
    BIOOPT_UNUSUAL_DEPTH = 4    /* it is far shallower than any training sample */
};

BIOOPT_CHECKED bioopt_status bioopt_predict_options_create(bioopt_options **options);

/* Makes a run that classifies the samples of `sheet`. Their values come from `matrix` or, if that
 * is NULL, from the sheet's files. With a matrix, the sheet is optional and only adds classes and
 * library sizes: every sample of the matrix is classified. */
BIOOPT_CHECKED bioopt_status bioopt_predict_start(const bioopt_model *model,
                                                  const bioopt_sheet *sheet,
                                                  const bioopt_matrix *matrix,
                                                  const bioopt_options *options, bioopt_run **run);
BIOOPT_CHECKED bioopt_status bioopt_predict_result(const bioopt_run *run,
                                                   bioopt_prediction **prediction);
BIOOPT_API void bioopt_prediction_destroy(bioopt_prediction *prediction);

/* `labelled` counts the samples whose true class is known. */
BIOOPT_CHECKED bioopt_status bioopt_prediction_shape(const bioopt_prediction *prediction,
                                                     size_t *samples, size_t *classes,
                                                     size_t *labelled);

BIOOPT_CHECKED bioopt_status bioopt_prediction_class(const bioopt_prediction *prediction,
                                                     size_t index, const char **name);

/* A sample's name, its predicted class, its true class or -1, its BIOOPT_UNUSUAL bits, and one
 * score a class. The highest score wins. Scores are an SVM's decision values, which are not
 * probabilities; the shares of a forest's votes; or a network's probabilities. */
BIOOPT_CHECKED bioopt_status bioopt_prediction_sample(const bioopt_prediction *prediction,
                                                      size_t index, const char **name,
                                                      int32_t *called, int32_t *truth,
                                                      uint32_t *unusual, double *scores);

/* The name of one BIOOPT_UNUSUAL bit, such as "depth"; NULL for any other value. */
BIOOPT_API const char *bioopt_unusual_name(uint32_t bit);

/* Figures over the labelled samples, NaN where they are undefined. `low` and `high` bound a 95%
 * interval for the balanced accuracy. `auc` is the mean over classes, each against the rest. */
BIOOPT_CHECKED bioopt_status bioopt_prediction_accuracy(const bioopt_prediction *prediction,
                                                        double *accuracy, double *balanced_accuracy,
                                                        double *low, double *high, double *auc);

/* Fills counts[t * classes + p] with the number of samples of class t that were called p. */
BIOOPT_CHECKED bioopt_status bioopt_prediction_confusion(const bioopt_prediction *prediction,
                                                         uint64_t *counts);

/* TSV is a row a sample. Text is the accuracy and any warnings, and is empty if there is neither.
 * JSON holds both. */
BIOOPT_CHECKED bioopt_status bioopt_prediction_format(const bioopt_prediction *prediction,
                                                      bioopt_format format, bioopt_buffer **text);

#ifdef __cplusplus
}
#endif
#endif

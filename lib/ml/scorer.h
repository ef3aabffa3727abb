/* Scores sets of features by how well a classifier on them tells the classes of held-out samples.
 * It spreads the sets over threads and vector lanes, and the scores depend on neither. */
#pragma once

#include "core/run.h"
#include "ml/perceptron.h"
#include "ml/splits.h"
#include "ml/svm.h"
#include "ml/tree.h"

typedef enum { CLASSIFIER_SVM, CLASSIFIER_FOREST, CLASSIFIER_NETWORK } classifier_kind;

typedef enum {
    SOLVER_KERNEL, /* with liblinear for sets that are too wide or too badly scaled for it */
    SOLVER_LIBLINEAR
} svm_solver;

typedef struct {
    classifier_kind classifier;
    bool unit_rows; /* scale each sample to length 1 over the set's features */
    double noise;   /* Gaussian, new for each training; in standard deviations of a feature */
    bool noisy_tests;
    svm_settings svm;
    svm_solver solver;
    forest_settings forest;
    perceptron_settings network;
} score_settings;

/* Means over the splits, in which every class counts equally. */
typedef struct {
    float loss; /* an SVM's squared hinge, or else the Brier score */
    float accuracy;
} set_score;

/* A zeroed one asks for nothing. */
typedef struct {
    score_settings settings;
    uint64_t seed; /* with a set's place in `sets`, it decides all that is random in its score */
    const split_set *splits;
    const float *table; /* a row of samples for each feature */
    size_t features;
    const uint32_t *sets; /* that many row numbers for each set */
    size_t count;
    set_score *scores; /* filled, one for each set */
    float *weights;    /* an SVM's, filled unless NULL: [set][split][machine][features + 1] */
} score_request;

typedef struct scorer scorer;

CHECKED bioopt_status scorer_create(size_t threads, scorer **made);
void scorer_destroy(scorer *self);

/* The requests need have nothing in common. If `run` is not NULL and is cancelled, this returns
 * early and the scores mean nothing. */
CHECKED bioopt_status scorer_run(scorer *self, const score_request *requests, size_t count,
                                 const bioopt_run *run);

/* How many sets have gone to liblinear so far. */
uint64_t scorer_liblinear_sets(const scorer *self);

/* Scores sets of features by how well a linear SVM on them classifies held-out samples. It spreads
 * the sets over threads and vector lanes, and the scores depend on neither. */
#pragma once

#include "core/run.h"
#include "ml/svm_kernel.h"

typedef enum {
    SOLVER_KERNEL, /* with liblinear for sets that are too wide or too badly scaled for it */
    SOLVER_LIBLINEAR
} svm_solver;

/* Means over the splits, in which every class counts equally. */
typedef struct {
    float loss; /* the squared hinge of a machine */
    float accuracy;
} svm_score;

typedef struct {
    svm_trial trial;
    const float *table;   /* a row of samples for each feature */
    const uint32_t *sets; /* trial.features row numbers for each set */
    size_t count;
    svm_score *scores; /* filled, one for each set */
    float *weights;    /* filled unless NULL: [set][split][machine][features + 1] */
} svm_request;

typedef struct svm_scorer svm_scorer;

CHECKED bioopt_status svm_scorer_create(svm_solver solver, size_t threads, svm_scorer **scorer);
void svm_scorer_destroy(svm_scorer *scorer);

/* If `run` is not NULL and is cancelled, this returns early and the scores mean nothing. */
CHECKED bioopt_status svm_scorer_run(svm_scorer *scorer, const svm_request *requests, size_t count,
                                     const bioopt_run *run);

/* How many sets have gone to liblinear so far. */
uint64_t svm_scorer_liblinear_sets(const svm_scorer *scorer);

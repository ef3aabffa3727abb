/* What the scorer hands to a classifier: a few sets of features, one in each vector lane, with
 * their values already scaled and made noisy. The classifier trains and tests them on some splits.
 *
 * To add a classifier, write its batch_function and list it in scorer.c. */
#pragma once

#include "core/cpu.h"
#include "ml/arena.h"
#include "ml/liblinear.h"
#include "ml/scorer.h"

enum { MOST_LANES = 16 };

/* Sums over test samples, each weighted by its share. */
typedef struct {
    float loss[MOST_LANES];
    float correct[MOST_LANES];
    float shares;
} score_tally;

/* What all threads have in common. */
typedef struct {
    cpu_isa isa;
    liblinear careful;
    atomic_uint_least64_t liblinear_sets;
} batch_tools;

typedef struct {
    const score_request *request;
    size_t first; /* the request's set that is in lane 0 */
    size_t used;  /* of the lanes */
    size_t lanes;
    const float *x; /* [sample][features + 1][lane]; a sample ends with a constant 1 */

    /* All of the request's splits or, as noise changes x for each, one in a call. Those calls come
     * in order, with the same arena. */
    split_set splits;
    size_t first_split;
    uint64_t seeds[MOST_LANES]; /* new in each call */

    batch_tools *tools;
    arena *space; /* these two are the thread's own */
    perceptron_trainer *trainer;
} set_batch;

/* Adds to the tally. */
typedef bioopt_status batch_function(const set_batch *batch, score_tally *tally);

CHECKED batch_function svm_score_batch;
CHECKED batch_function forest_score_batch;
CHECKED batch_function perceptron_score_batch;

/* The weight that makes every class count equally. With equal classes it is exactly 1, so equal
 * accuracies tie exactly. */
static inline float test_share(const split_set *splits, size_t split, uint32_t label)
{
    return (float)splits->wanted[0] / (float)splits_test_sizes(splits, split)[label];
}

/* Adds the Brier score of one test sample's probabilities, and whether the first of the highest is
 * its class. */
static inline void tally_probabilities(const set_batch *batch, size_t split, size_t lane,
                                       uint32_t label, const double *probabilities,
                                       score_tally *tally)
{
    float loss = 0;
    size_t winner = 0;
    for (size_t c = 0; c < batch->splits.set->classes; c++) {
        const float miss = (float)probabilities[c] - (float)(c == label);
        loss += miss * miss;
        winner = probabilities[c] > probabilities[winner] ? c : winner;
    }
    const float share = test_share(&batch->splits, split, label);
    tally->loss[lane] += share * loss;
    tally->correct[lane] += share * (float)(winner == label);
    tally->shares += lane == 0 ? share : 0;
}

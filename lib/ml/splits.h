/* Stratified splits of labelled samples into a training part and a test part. */
#pragma once

#include "core/error.h"
#include "core/random.h"

/* Samples and their classes. A zeroed one is empty. */
typedef struct {
    size_t samples;
    size_t classes;
    uint32_t *labels; /* each sample's class */
    size_t *sizes;    /* each class's number of samples */
} labelling;

/* The labels of the samples listed in `chosen`, or of the first `samples` if that is NULL. */
CHECKED bioopt_status labelling_init(labelling *set, const uint32_t *labels, const uint32_t *chosen,
                                     size_t samples, size_t classes);
void labelling_clear(labelling *set);
size_t labelling_smallest_class(const labelling *set);

typedef struct {
    double test_fraction;
    bool equal_classes; /* test that fraction of the smallest class, from every class */
    size_t least_train; /* samples of each class that must be left to train on */
} split_rule;

/* Several random splits, all with the same number of test samples from a class. */
typedef struct {
    const labelling *set;
    size_t count;
    size_t train_size;
    size_t *test_sizes; /* of each class: at least 1 */
    uint32_t *order; /* for each split the training samples, then the test ones; both ascending */
    size_t *tallies; /* scratch: two for each class */
} split_set;

/* Every class must have more than rule.least_train samples. `set` is borrowed. */
CHECKED bioopt_status splits_init(split_set *splits, const labelling *set, split_rule rule,
                                  size_t count);
void splits_clear(split_set *splits);
void splits_draw(split_set *splits, rng *random);

static inline const uint32_t *splits_order(const split_set *splits, size_t split)
{
    return splits->order + split * splits->set->samples;
}

/* Gives each sample one of `folds` folds, spreading every class, and the whole, evenly. */
CHECKED bioopt_status folds_deal(const labelling *set, size_t folds, rng *random,
                                 uint32_t *fold_of);

/* Telling when a sample is unlike those that a model was trained on.
 *
 * The signature alone cannot always tell: if controls lack the markers, so does a sample from
 * another organism, and it would pass as a control. So a model also keeps the ranges of
 * some other features, its landmarks. In counts these are features that every training sample had,
 * and a new sample should have them too. Other values should mostly lie in their ranges. */
#pragma once

#include "gecko/model/model.h"

/* Fills the centres and the limits from the training values: a row of features for each sample. */
void familiarity_learn(bioopt_model *model, const training *train, const float *values);

CHECKED bioopt_status familiarity_find_landmarks(bioopt_model *model, const training *train);

/* The BIOOPT_UNUSUAL bits for a sample's scaled values and its depth. */
uint32_t familiarity_check(const bioopt_model *model, const float *values, double library_size);

/* Gathers one sample's landmarks. A zeroed one has seen none. */
typedef struct {
    double expected; /* how many a sample like the training ones would show at this depth */
    double found;
} landmark_tally;

void landmark_tally_add(landmark_tally *tally, value_kind kind, landmark_range range, double raw,
                        double library_size);
bool landmark_tally_is_foreign(landmark_tally tally);

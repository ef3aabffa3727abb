/* Who is in a study: the labelled samples, and which of them each selection may see.
 *
 * Samples are in the byte order of their names, and so are classes, so the order of a sheet's rows
 * or a table's columns changes nothing. */
#pragma once

#include "gecko/config.h"

typedef enum {
    ESTIMATE_NONE,
    ESTIMATE_CROSS_VALIDATION,
    ESTIMATE_RANDOM_TEST_SET,
    ESTIMATE_NAMED_TEST_SET
} estimate_method;

/* A sample that every selection trains on. */
#define ALWAYS_TRAINS UINT32_MAX

/* A zeroed one is empty. */
typedef struct {
    name_list samples;
    name_list classes;
    labelling set;

    estimate_method method;
    bool too_few_to_estimate;
    /* Selection 0 is the one delivered. With a test set it is the only one; otherwise each fold of
     * the cross-validation adds another. */
    size_t selections;
    uint32_t *tested_by; /* for each sample, the selection that must not see it */
} roster;

/* `present` lists the samples that there are values for. `labels` may be the same sheet. */
CHECKED bioopt_status roster_init(roster *study, const bioopt_sheet *present,
                                  const bioopt_sheet *labels, const gecko_config *config);
void roster_clear(roster *study);

/* The samples that a selection may see: their numbers, with room for all, and their labels. */
CHECKED bioopt_status roster_training_set(const roster *study, size_t selection, uint32_t *members,
                                          labelling *set);
